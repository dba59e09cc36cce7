package mapsync

import (
	"context"
	"fmt"
	"os"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
)

const (
	ref        = "refs/comet/main"
	fetchedRef = "refs/comet/fetched"
	builtRef   = "refs/comet/built"
	maxPull    = 256 << 20

	ownRepository = "--git-dir=."
)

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
	options := []string{ownRepository, "-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false"}
	return git.Pipe(ctx, r.dir, stdin, append(options, args...)...)
}

func (r repository) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, nil, args...)
	return strings.TrimSpace(string(out)), err
}

func unavailable(err error) error {
	cause := strings.TrimPrefix(fault.From(err).Message, "git "+ownRepository+": ")
	return fault.New("MEMORY_UNAVAILABLE", "cannot sync: %s", cause).
		Hint("Main stays as it last was, unconfirmed. Run `comet sync` when the remote can be reached.")
}

func badRemote(format string, args ...any) error {
	return fault.New("SYNC_REMOTE_INVALID", "the remote's map is refused: "+format, args...).
		Hint("The local Main is untouched. Reset %s on the remote to a good commit, or delete it and sync again.", ref)
}

// fetch returns the remote's commit, or "" if it has none yet.
func (r repository) fetch(ctx context.Context) (string, error) {
	// As a pattern, the ref may be missing, and the remote does not list its other refs.
	const refspec = "+" + ref + "*:" + fetchedRef + "*"
	_, err := r.git(ctx, nil, "-c", "fetch.fsckObjects=true",
		"fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--", r.remote, refspec)
	if err != nil {
		return "", unavailable(err)
	}
	out, err := r.git(ctx, []byte(fetchedRef+"\n"), "cat-file", "--batch-check=%(objectname) %(objecttype)")
	if err != nil {
		return "", err
	}
	switch commit, kind, _ := strings.Cut(strings.TrimSpace(string(out)), " "); kind {
	case "missing":
		return "", nil
	case "commit":
		return commit, nil
	}
	return "", badRemote("%s is not a commit", ref)
}

// commonBase returns the newest commit in the history of both, or "".
func (r repository) commonBase(ctx context.Context, a, b string) string {
	if a == "" || b == "" {
		return ""
	}
	base, _ := r.line(ctx, "merge-base", a, b)
	return base
}

// commit writes the outgoing nodes over parent, which may be "". A nil node is deleted.
func (r repository) commit(ctx context.Context, parent string, out *outgoing) (string, error) {
	const message = "Update the map"
	stream := fmt.Appendf(nil, "reset %s\ncommit %[1]s\nmark :1\n", builtRef)
	stream = fmt.Appendf(stream, "committer comet <comet@localhost> %d +0000\n", out.at.Unix())
	stream = fmt.Appendf(stream, "data %d\n%s\n", len(message), message)
	if parent != "" {
		stream = fmt.Appendf(stream, "from %s\n", parent)
	}
	for id, node := range out.nodes {
		if node == nil {
			stream = fmt.Appendf(stream, "D %s\n", pathOf(id))
			continue
		}
		content, err := encodeNode(node)
		if err != nil {
			return "", err
		}
		stream = fmt.Appendf(stream, "M 100644 inline %s\ndata %d\n%s\n", pathOf(id), len(content), content)
	}
	// The git of a killed sync may still run: it must not commit half a stream,
	// and the ref cannot be trusted to be ours.
	stream = append(stream, "\nget-mark :1\ndone\n"...)
	commit, err := r.git(ctx, stream, "fast-import", "--quiet", "--force", "--done")
	return strings.TrimSpace(string(commit)), err
}

// push succeeds only as a fast-forward, and only while the remote is still at parent.
func (r repository) push(ctx context.Context, commit, parent string) error {
	lease := "--force-with-lease=" + ref + ":" + parent
	if _, err := r.git(ctx, nil, "push", "--quiet", "--no-verify", lease, "--", r.remote, commit+":"+ref); err != nil {
		return err
	}
	_, _ = r.git(ctx, nil, "update-ref", fetchedRef, commit) // it only spares the next fetch some work
	return nil
}
