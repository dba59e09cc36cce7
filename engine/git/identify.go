package git

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// identify gives each entry the mode and the ID that `git add` would. It writes no object.
func identify(ctx context.Context, repo *Repo, dir string, entries []*entry) error {
	var plain, subtle []*entry
	for _, e := range entries {
		if e.isPlain(filepath.Join(dir, e.Path)) {
			plain = append(plain, e)
		} else {
			subtle = append(subtle, e)
		}
	}
	if err := hashFiles(ctx, dir, plain); err != nil {
		return err
	}
	return rehearseAdd(ctx, repo, dir, subtle)
}

// isPlain reports whether hash-object gives the answer, and if so completes the mode. Of a link, of a
// new program and of a tracked file with CRs, `git add` decides by settings and by what the index holds.
func (e *entry) isPlain(abs string) bool {
	info, err := os.Lstat(abs)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return false
	case e.indexed.ID == "" && info.Mode()&0o100 == 0:
		e.Mode = modeFile
		return true
	}
	return (e.Mode == modeFile || e.Mode == modeExecutable) && !hasCRLF(abs)
}

// hasCRLF reads as far as a text file's line endings can be expected to show.
func hasCRLF(abs string) bool {
	file, err := os.Open(abs)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return bytes.Contains(head, []byte("\r\n"))
}

// hashFiles sets each ID with one git process, which applies the same filters as a commit.
func hashFiles(ctx context.Context, dir string, entries []*entry) error {
	if len(entries) == 0 {
		return nil
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var paths strings.Builder
	for _, e := range entries {
		paths.WriteString(`"` + quote.Replace(filepath.Join(dir, e.Path)) + "\"\n")
	}
	out, err := Pipe(ctx, dir, []byte(paths.String()), "hash-object", "--stdin-paths")
	if err != nil {
		return err
	}
	for i, id := range strings.Fields(string(out)) {
		entries[i].ID = id
	}
	return nil
}

// rehearseAdd adds the entries to a scratch index that holds their earlier versions alone.
func rehearseAdd(ctx context.Context, repo *Repo, dir string, entries []*entry) error {
	if len(entries) == 0 {
		return nil
	}
	scratch, err := os.MkdirTemp("", "comet-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	prefix := repo.Prefix(dir)
	var earlier, paths []byte
	byPath := make(map[string]*entry, len(entries))
	for _, e := range entries {
		if e.indexed.ID != "" {
			earlier = fmt.Appendf(earlier, "%s %s\t%s\x00", e.indexed.Mode, e.indexed.ID, prefix+e.Path)
		}
		paths = fmt.Appendf(paths, "%s\x00", prefix+e.Path)
		byPath[prefix+e.Path] = e
	}
	git := call{dir: repo.Top, index: filepath.Join(scratch, "index"), settings: []string{
		"core.safecrlf=false", "core.splitIndex=false", "core.ignoreStat=false", "core.fsmonitor=false",
		"core.sparseCheckout=false",
	}}
	if earlier != nil {
		if _, err := git.fields(ctx, earlier, "update-index", "-z", "--index-info"); err != nil {
			return err
		}
	}
	if _, err := git.fields(ctx, paths, "update-index", "--add", "--info-only", "-z", "--stdin"); err != nil {
		return err
	}
	lines, err := git.fields(ctx, nil, "ls-files", "--stage", "-z")
	for _, line := range lines {
		info, path, _ := strings.Cut(line, "\t") // "<mode> <id> <stage>"
		if e := byPath[path]; e != nil {
			e.Mode, e.ID = info[:6], info[7:len(info)-2]
		}
	}
	return err
}
