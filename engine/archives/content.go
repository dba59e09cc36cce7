package archives

import (
	"context"
	"database/sql/driver"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Blobs maps paths to their content's identity, or to "" for no file.
type Blobs map[string]string

// Value implements driver.Valuer.
func (b Blobs) Value() (driver.Value, error) { return text.Encode(b), nil }

// Scan implements sql.Scanner.
func (b *Blobs) Scan(src any) error { return store.ScanJSON(src, b) }

// Under identifies the files at or below any of paths, as they are in the worktree.
func Under(ctx context.Context, p *project.Project, paths []string) (Blobs, error) {
	blobs := Blobs{}
	if len(paths) == 0 {
		return blobs, nil
	}
	exact := map[string]bool{}
	var folders []string
	for _, path := range paths {
		if info := p.Root.Stat(path); info != nil && info.IsDir() {
			folders = append(folders, path)
		}
		exact[path] = true
	}
	content, err := p.Content(ctx, func(name string) bool {
		holds := func(folder string) bool { return files.Within(name, folder) }
		return exact[name] || slices.ContainsFunc(folders, holds)
	})
	for _, blob := range content {
		blobs[blob.Path] = blob.ID
	}
	return blobs, err
}

// Committed identifies a commit's files at or below any of paths, or with no paths all of them.
func Committed(ctx context.Context, dir, commit string, paths ...string) (Blobs, error) {
	entries, err := git.Fields(ctx, dir, append([]string{"ls-tree", "-r", "-z", commit, "--"}, paths...)...)
	blobs := make(Blobs, len(entries))
	for _, entry := range entries {
		info, path, _ := strings.Cut(entry, "\t") // "mode type id"
		blobs[path] = info[strings.LastIndexByte(info, ' ')+1:]
	}
	return blobs, err
}

// RequireReal refuses a folder, and a file that the project has never had: a
// mistyped name would count as a deletion, which the main branch holds at once.
func RequireReal(ctx context.Context, p *project.Project, identified Blobs, paths []string) error {
	var absent []string
	for _, file := range paths {
		if identified[file] != "" {
			continue
		}
		if info := p.Root.Stat(file); info == nil {
			absent = append(absent, file)
		} else if info.IsDir() {
			return fault.New("INVALID_PATH", "this is a folder").At(file, 0).Hint("List the files that you changed.")
		}
	}
	if len(absent) == 0 || p.Repo == nil {
		return nil
	}
	history := []string{"log", "--format=", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--"}
	onceHad, _ := git.Fields(ctx, p.Dir(), append(history, absent...)...) // none before the first commit
	for _, file := range absent {
		if !slices.Contains(onceHad, file) {
			return fault.New("INVALID_PATH", "there is no such file, and Git has never had one").At(file, 0).
				Hint("Give each path from the project's root.")
		}
	}
	return nil
}

// Content is archived files as they were at one moment.
type Content struct {
	Files Blobs `db:"files"`
	// Head is the commit that was checked out.
	Head string `db:"head"`
}

// Pin takes the content of paths from those identified, so that publication can wait for exactly it.
func Pin(ctx context.Context, p *project.Project, identified Blobs, paths []string) Content {
	content := Content{Files: Blobs{}}
	for _, path := range paths {
		content.Files[path] = identified[path]
	}
	if p.Repo != nil {
		content.Head = git.Head(ctx, p.Dir())
	}
	return content
}
