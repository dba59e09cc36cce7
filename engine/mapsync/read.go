package mapsync

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"strconv"
	"strings"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/text"
	"comet/engine/tree"
)

// allowance is a writer that fails after so many bytes.
type allowance int

func (a *allowance) Write(p []byte) (int, error) {
	*a -= allowance(len(p))
	if *a < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

// checkSize stops listing at the limit, since a few trees that repeat each other can stand for billions of files.
// sample is a path of the usual length.
func (r repository) checkSize(ctx context.Context, ref sharedRef, commit, sample string) error {
	const others = 260 // the folders, and the map's document
	left := allowance((tree.MaxNodes + others) * len(sample+"\n"))
	err := git.Stream(ctx, r.dir, nil, &left, ownRepository, "ls-tree", "-r", "-t", "--name-only", commit)
	if left < 0 {
		return ref.refuse("it has more than the limit of %d files", tree.MaxNodes)
	}
	return err
}

// difference is one node before and after; either may be nil.
type difference struct {
	id            string
	before, after *tree.Node
}

// changedFile is a path with its old and new object; "" for none.
type changedFile struct{ path, before, after string }

// changedFiles compares two commits. from may be "".
func (r repository) changedFiles(ctx context.Context, from, to string) (changed []changedFile, err error) {
	if from == "" {
		if from, err = r.line(ctx, "mktree"); err != nil {
			return nil, err
		}
	}
	out, err := r.git(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", from, to)
	if err != nil {
		return nil, err
	}
	object := func(id string) string {
		if strings.Trim(id, "0") == "" {
			return ""
		}
		return id
	}
	fields := strings.Split(string(out), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		change := strings.Fields(fields[i]) // ":mode mode old new status"
		changed = append(changed, changedFile{path: fields[i+1], before: object(change[2]), after: object(change[3])})
	}
	return changed, nil
}

// differences reads and checks the nodes that differ between two commits.
func (r repository) differences(ctx context.Context, from, to string) ([]difference, error) {
	if err := r.checkSize(ctx, mainRef(), to, pathOf("")); err != nil {
		return nil, err
	}
	changed, err := r.changedFiles(ctx, from, to)
	if err != nil {
		return nil, err
	}
	blobs, err := r.read(ctx, mainRef(), changed)
	if err != nil {
		return nil, err
	}
	var found []difference
	for _, file := range changed {
		before, _ := decodeNode(file.path, blobs[file.before]) // it was checked when it came
		after, err := decodeNode(file.path, blobs[file.after])
		if err != nil {
			return nil, err
		}
		if node := cmp.Or(after, before); node != nil {
			found = append(found, difference{id: node.ID, before: before, after: after})
		}
	}
	return found, nil
}

// read returns the old and new blobs of files by their ID, after checking their sizes.
func (r repository) read(ctx context.Context, ref sharedRef, changed []changedFile) (map[string][]byte, error) {
	var objects, paths []string
	for _, file := range changed {
		for _, object := range []string{file.before, file.after} {
			if object != "" {
				objects, paths = append(objects, object), append(paths, file.path)
			}
		}
	}
	if len(objects) == 0 {
		return nil, nil
	}
	request := []byte(strings.Join(objects, "\n") + "\n")
	if err := r.checkBlobs(ctx, ref, request, paths); err != nil {
		return nil, err
	}
	out, err := r.git(ctx, request, "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	blobs := map[string][]byte{}
	for _, object := range objects {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, _ := strconv.Atoi(string(header))
		if len(rest) <= size {
			return nil, ref.refuse("an object is cut short")
		}
		blobs[object], out = rest[:size:size], rest[size+1:]
	}
	return blobs, nil
}

// checkBlobs refuses objects, given one to a line, that are no files or are too large.
func (r repository) checkBlobs(ctx context.Context, ref sharedRef, objects []byte, paths []string) error {
	sizes, err := r.git(ctx, objects, "cat-file", "--batch-check=%(objecttype) %(objectsize)")
	if err != nil {
		return err
	}
	total := 0
	for i, line := range strings.SplitN(string(sizes), "\n", len(paths)) {
		size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, "blob ")))
		if err != nil || size > files.MaxRequest {
			return ref.refuse("%q is not a file, or is over the limit of 16 MiB", text.Clip(paths[i], 80))
		}
		total += size
	}
	if total > maxPull {
		return ref.refuse("it has more than the limit of 256 MiB of changes")
	}
	return nil
}

// whole returns every node of a commit, which must be one tree.
func (r repository) whole(ctx context.Context, commit string) (map[string]*tree.Node, error) {
	all, err := r.differences(ctx, "", commit)
	if err != nil {
		return nil, err
	}
	nodes := map[string]*tree.Node{}
	roots := 0
	for _, d := range all {
		nodes[d.id] = d.after
		if d.after.ParentID == tree.DocumentID {
			roots++
		}
	}
	if roots > 1 || nodes[tree.DocumentID] == nil {
		return nil, badRemote("it is not one map")
	}
	for id := range nodes {
		if err := getterOf(nodes).CheckRooted(id); err != nil {
			return nil, badRemote("%v", err)
		}
	}
	return nodes, nil
}

func getterOf(nodes map[string]*tree.Node) tree.Getter {
	return func(id string) (*tree.Node, error) { return nodes[id], nil }
}
