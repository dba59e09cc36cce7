package git

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Logged is one commit, with what it changed. A merge changes nothing of its own.
type Logged struct {
	Hash    string
	Parents []string
	// Time is when it was written, in Unix seconds. A rebase keeps it.
	Time    int64
	Author  string
	Subject string
	Edits   []Edit
}

// Edit is what a commit did to one file.
type Edit struct {
	// Status is Added, Modified, Deleted or Renamed.
	Status byte
	Path   string
	// From is the earlier path of a renamed file.
	From string
}

// What a commit can do to a file.
const (
	Added    = 'A'
	Modified = 'M'
	Deleted  = 'D'
	Renamed  = 'R'
)

const commitMark = "\x01"

// Range is the commits of Tip that none of Known has. A known commit that no longer exists is passed over.
type Range struct {
	Tip   string
	Known []string
	// ExactRenames finds only the renames that changed nothing, and so needs no file's content.
	ExactRenames bool
}

// Log visits some commits, parents first. Paths are relative to dir, and those outside it are left out.
func (r *Repo) Log(ctx context.Context, dir string, commits Range, visit func(*Logged)) error {
	renames := "--find-renames"
	if commits.ExactRenames || r.partial() { // there, comparing content would download it
		renames = "--find-renames=100%"
	}
	args := []string{
		"log", "--date-order", "--reverse", "--relative", "--name-status", renames, "-l1000", "-z",
		"--format=%x01%H%x00%P%x00%at%x00%ae%x00%s", "--ignore-missing", commits.Tip,
	}
	for _, commit := range commits.Known {
		args = append(args, "^"+commit)
	}
	output, input := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		ended <- Stream(ctx, dir, nil, input, append(args, "--")...)
		_ = input.Close() // it cannot fail
	}()
	parseLog(bufio.NewReaderSize(output, 64<<10), visit)
	return <-ended
}

// parseLog reads to the end of its input, so that git is never left waiting.
func parseLog(output *bufio.Reader, visit func(*Logged)) {
	next := func() string {
		field, _ := output.ReadString(0)
		return strings.TrimSuffix(field, "\x00")
	}
	var commit *Logged
	for {
		if _, err := output.Peek(1); err != nil {
			break
		}
		field := strings.TrimLeft(next(), "\n")
		if hash, starts := strings.CutPrefix(field, commitMark); starts {
			if commit != nil {
				visit(commit)
			}
			commit = &Logged{Hash: hash, Parents: strings.Fields(next())}
			commit.Time, _ = strconv.ParseInt(next(), 10, 64)
			commit.Author = next()
			commit.Subject = next()
		} else if commit != nil && field != "" {
			commit.Edits = append(commit.Edits, parseEdit(field[0], next))
		}
	}
	if commit != nil {
		visit(commit)
	}
}

func parseEdit(status byte, next func() string) Edit {
	switch status {
	case Renamed:
		from := next()
		return Edit{Status: Renamed, Path: next(), From: from}
	case Added, Deleted:
		return Edit{Status: status, Path: next()}
	}
	return Edit{Status: Modified, Path: next()}
}

func (r *Repo) partial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack"))
	for _, pack := range packs {
		if strings.HasSuffix(pack.Name(), ".promisor") {
			return true
		}
	}
	return false
}

// Shallow returns the commits whose parents a shallow clone lacks.
func (r *Repo) Shallow() []string {
	listed, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	return strings.Fields(string(listed))
}

// Head returns the checked-out commit, or "" before the first one. It starts git only where the files do not say.
func (r *Repo) Head(ctx context.Context) string {
	head := firstLine(filepath.Join(r.Dir, "HEAD"))
	if ref, attached := strings.CutPrefix(head, "ref: "); attached {
		head = r.storedRef(ref)
	}
	if len(head) < 40 || strings.Trim(head, "0123456789abcdef") != "" {
		return Head(ctx, r.Top)
	}
	return head
}

func (r *Repo) storedRef(ref string) string {
	if loose := firstLine(filepath.Join(r.CommonDir, filepath.FromSlash(ref))); loose != "" {
		return loose
	}
	packed, _ := os.ReadFile(filepath.Join(r.CommonDir, "packed-refs"))
	before, _, found := strings.Cut(string(packed), " "+ref+"\n")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
}
