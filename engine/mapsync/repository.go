package mapsync

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/text"
	"comet/engine/tree"
)

// On the remote, each node is one JSON file, so that an edit transfers that node and two small trees.
const (
	ref        = "refs/comet/main"
	fetchedRef = "refs/comet/fetched"
	builtRef   = "refs/comet/built"
	maxPull    = 256 << 20

	ownRepository = "--git-dir=."
)

func pathOf(id string) string {
	hash := text.Hash(id) // IDs that differ only in case must not meet on a file system
	return "v1/" + hash[:2] + "/" + hash[2:20] + ".json"
}

// repository is a bare one beside the database, so that nothing enters the user's own.
type repository struct{ dir, remote string }

func openRepository(ctx context.Context, store files.Dir, remote string) (repository, error) {
	r := repository{store.Abs("sync.git"), remote}
	// A killed sync leaves its locks. The caller's own lock shows that they are stale.
	for _, name := range []string{fetchedRef, builtRef, "config", "HEAD", "packed-refs"} {
		_ = os.Remove(r.dir + "/" + name + ".lock")
	}
	_, err := git.Run(ctx, string(store), "init", "--quiet", "--bare", "--template=", r.dir)
	return r, err
}

func (r repository) git(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	return git.Pipe(ctx, r.dir, stdin, append([]string{ownRepository, "-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false"}, args...)...)
}

func (r repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, nil, args...)
	return strings.TrimSpace(string(out)), err
}

func unavailable(err error) error {
	return fault.New("MEMORY_UNAVAILABLE", "cannot sync: %s", strings.TrimPrefix(fault.From(err).Message, "git "+ownRepository+": ")).Hint("Main stays as it last was, unconfirmed. Run `comet sync` when the remote can be reached.")
}

func badRemote(format string, args ...any) error {
	return fault.New("SYNC_REMOTE_INVALID", "the remote's map is refused: "+format, args...).Hint("The local Main is untouched. Reset %s on the remote to a good commit, or delete it and sync again.", ref)
}

// fetch returns the remote's commit, or "" if it has none yet.
func (r repository) fetch(ctx context.Context) (string, error) {
	// As a pattern, the ref may be missing, and the remote does not list its other refs.
	if _, err := r.git(ctx, nil, "-c", "fetch.fsckObjects=true", "fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--", r.remote, "+"+ref+"*:"+fetchedRef+"*"); err != nil {
		return "", unavailable(err)
	}
	out, err := r.git(ctx, []byte(fetchedRef+"\n"), "cat-file", "--batch-check=%(objectname) %(objecttype)")
	switch commit, kind, _ := strings.Cut(strings.TrimSpace(string(out)), " "); {
	case err != nil || kind == "missing":
		return "", err
	case kind == "commit":
		return commit, nil
	}
	return "", badRemote("%s is not a commit", ref)
}

// allowance is a writer that fails after so many bytes.
type allowance int

func (a *allowance) Write(p []byte) (int, error) {
	if *a -= allowance(len(p)); *a < 0 {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

// checkSize stops listing at the limit, since a few trees that repeat each other can stand for billions of files.
func (r repository) checkSize(ctx context.Context, commit string) error {
	const folders = 257
	left := allowance((tree.MaxNodes + 1 + folders) * len(pathOf("")+"\n"))
	err := git.Stream(ctx, r.dir, nil, &left, ownRepository, "ls-tree", "-r", "-t", "--name-only", commit)
	if left < 0 {
		return badRemote("it has more than the limit of %d nodes", tree.MaxNodes)
	}
	return err
}

// commonBase returns the newest commit in the history of both, or "".
func (r repository) commonBase(ctx context.Context, a, b string) string {
	if a == "" || b == "" {
		return ""
	}
	base, _ := r.line(ctx, "merge-base", a, b)
	return base
}

// difference is one node before and after; either may be nil.
type difference struct {
	id            string
	before, after *tree.Node
}

// changedFiles returns each path that differs, with its old and new object; "" for none.
func (r repository) changedFiles(ctx context.Context, from, to string) (paths, objects []string, err error) {
	if from == "" {
		if from, err = r.line(ctx, "mktree"); err != nil {
			return nil, nil, err
		}
	}
	out, err := r.git(ctx, nil, "diff-tree", "-r", "-z", "--no-renames", from, to)
	fields := strings.Split(string(out), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		change := strings.Fields(fields[i]) // ":mode mode old new status"
		for _, object := range change[2:4] {
			if strings.Trim(object, "0") == "" {
				object = ""
			}
			objects = append(objects, object)
		}
		paths = append(paths, fields[i+1])
	}
	return paths, objects, err
}

// differences reads and checks the nodes that differ between two commits.
func (r repository) differences(ctx context.Context, from, to string) ([]difference, error) {
	if err := r.checkSize(ctx, to); err != nil {
		return nil, err
	}
	paths, objects, err := r.changedFiles(ctx, from, to)
	if err != nil {
		return nil, err
	}
	blobs, err := r.read(ctx, slices.DeleteFunc(slices.Clone(objects), func(object string) bool { return object == "" }))
	if err != nil {
		return nil, err
	}
	var found []difference
	for i, path := range paths {
		var d difference
		d.before, _ = decodeNode(path, blobs[objects[2*i]]) // it was checked when it came
		if d.after, err = decodeNode(path, blobs[objects[2*i+1]]); err != nil {
			return nil, err
		}
		if node := cmp.Or(d.after, d.before); node != nil {
			d.id = node.ID
			found = append(found, d)
		}
	}
	return found, nil
}

// read returns blobs by their ID, after checking their sizes.
func (r repository) read(ctx context.Context, objects []string) (map[string][]byte, error) {
	blobs, request := map[string][]byte{}, []byte(strings.Join(objects, "\n")+"\n")
	if len(objects) == 0 {
		return blobs, nil
	}
	sizes, err := r.git(ctx, request, "cat-file", "--batch-check=%(objecttype) %(objectsize)")
	if err != nil {
		return nil, err
	}
	total := 0
	for line := range strings.Lines(string(sizes)) {
		size, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, "blob ")))
		if total += size; err != nil || size > files.MaxRequest || total > maxPull {
			return nil, badRemote("it holds something that is not a file, a node over 16 MiB, or more than 256 MiB of changes")
		}
	}
	out, err := r.git(ctx, request, "cat-file", "--batch=%(objectsize)")
	for _, object := range objects {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, _ := strconv.Atoi(string(header))
		if err != nil || len(rest) <= size {
			return nil, cmp.Or(err, badRemote("an object is cut short"))
		}
		blobs[object], out = rest[:size:size], rest[size+1:]
	}
	return blobs, nil
}

func decodeNode(path string, blob []byte) (*tree.Node, error) {
	if blob == nil {
		return nil, nil
	}
	node := &tree.Node{}
	if !strings.HasPrefix(path, "v1/") {
		return nil, badRemote("%q is not in a format that this release knows", text.Clip(path, 80))
	}
	if err := text.JSON(path, blob, node); err != nil {
		return nil, badRemote("%v", err)
	}
	if !soundNode(node) || pathOf(node.ID) != path {
		return nil, badRemote("%s is not a valid node", text.Clip(path, 80))
	}
	return node, nil
}

// soundNode reports whether a node would come back the same from an export and an import.
func soundNode(node *tree.Node) bool {
	has := func(name string) bool { _, present := node.Fields[name]; return present }
	if node.ID == tree.DocumentID {
		return node.ParentID == "" && node.Fields != nil && !has("root") && (!has("v") || text.Encode(node.Fields["v"]) == "1")
	}
	childless := func(name string) bool { return node.Fields[name] == nil || text.Encode(node.Fields[name]) == "[]" }
	return tree.ValidID(node.ID) && tree.ValidTitle(node.Title()) && !has("id") && node.ParentID != node.ID && childless("children") && childless("_inbox")
}

// whole returns every node of a commit, which must be one tree.
func (r repository) whole(ctx context.Context, commit string) (map[string]*tree.Node, error) {
	all, err := r.differences(ctx, "", commit)
	if err != nil {
		return nil, err
	}
	nodes, roots := map[string]*tree.Node{}, 0
	for _, d := range all {
		if nodes[d.id] = d.after; d.after.ParentID == tree.DocumentID {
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

// commit writes nodes over parent, which may be "". A nil node is deleted. It returns how many files differ.
func (r repository) commit(ctx context.Context, parent string, nodes map[string]*tree.Node, unixTime int64) (commit string, changed int, err error) {
	const message = "Update the map"
	stream := fmt.Appendf(nil, "reset %s\ncommit %[1]s\nmark :1\ncommitter comet <comet@localhost> %d +0000\ndata %d\n%s\n", builtRef, unixTime, len(message), message)
	if parent != "" {
		stream = fmt.Appendf(stream, "from %s\n", parent)
	}
	for id, node := range nodes {
		if node == nil {
			stream = fmt.Appendf(stream, "D %s\n", pathOf(id))
			continue
		}
		content := text.Encode(node) + "\n"
		if len(content) > files.MaxRequest {
			return "", 0, fault.New("TOO_LARGE", "node %s is over the limit of 16 MiB, which other clones would refuse", id).Hint("Move some of its items to another node.")
		}
		stream = fmt.Appendf(stream, "M 100644 inline %s\ndata %d\n%s\n", pathOf(id), len(content), content)
	}
	// The git of a killed sync may still run: it must not commit half a stream, and the ref cannot be trusted to be ours.
	out, err := r.git(ctx, append(stream, "\nget-mark :1\ndone\n"...), "fast-import", "--quiet", "--force", "--done")
	if err != nil {
		return "", 0, err
	}
	commit = strings.TrimSpace(string(out))
	paths, _, err := r.changedFiles(ctx, parent, commit)
	return commit, len(paths), err
}

// push succeeds only as a fast-forward, and only while the remote is still at parent.
func (r repository) push(ctx context.Context, commit, parent string) error {
	if _, err := r.git(ctx, nil, "push", "--quiet", "--no-verify", "--force-with-lease="+ref+":"+parent, "--", r.remote, commit+":"+ref); err != nil {
		return err
	}
	_, _ = r.git(ctx, nil, "update-ref", fetchedRef, commit) // it only spares the next fetch some work
	return nil
}
