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
	builtRef = "refs/comet/built"
	maxPull  = 256 << 20

	ownRepository = "--git-dir=."
)

// sharedRef is one of the remote's refs, and the name under which this clone keeps what it fetched.
type sharedRef struct{ name, fetched, holds string }

func mainRef() sharedRef { return sharedRef{"refs/comet/main", "refs/comet/fetched", "map"} }

func teamRef() sharedRef { return sharedRef{"refs/comet/team", "refs/comet/team", "team"} }

func (s sharedRef) refuse(format string, args ...any) error {
	return fault.New("SYNC_REMOTE_INVALID", "the remote's %s is refused: %s", s.holds, fmt.Sprintf(format, args...)).
		Hint("Nothing here was changed. Reset %s on the remote to a good commit, or delete it and sync again.", s.name)
}

func badRemote(format string, args ...any) error { return mainRef().refuse(format, args...) }

// heads are the commits of the remote's refs. Each is "" if the ref is missing, or is not shared.
type heads struct{ main, team string }

// repository is a bare one beside the database, so that nothing enters the user's own.
type repository struct {
	dir, remote string
	refs        []sharedRef
}

func repositoryOf(store files.Dir, s *state) repository {
	r := repository{dir: store.Abs("sync.git"), remote: string(s.Remote), refs: []sharedRef{mainRef()}}
	if s.sharesTeam() {
		r.refs = append(r.refs, teamRef())
	}
	return r
}

// prepare makes the repository in the remote's object format. shared is a commit that the remote has had, or "".
func (r repository) prepare(ctx context.Context, shared string) error {
	// A killed sync leaves its locks. The caller's own lock shows that they are stale.
	refs := []string{mainRef().fetched, teamRef().fetched, builtRef}
	for _, name := range append(refs, "config", "HEAD", "packed-refs", "reftable/tables.list") {
		_ = os.Remove(r.dir + "/" + name + ".lock")
	}
	if shared != "" {
		return git.InitBare(ctx, r.dir, git.FormatOf(shared))
	}
	if err := git.InitBareFor(ctx, r.dir, r.remote); err != nil {
		return unavailable(err)
	}
	return nil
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

// list asks the remote for its commits, and writes nothing.
func (r repository) list(ctx context.Context) (heads, error) {
	args := []string{"ls-remote", "--", r.remote}
	for _, ref := range r.refs {
		args = append(args, ref.name)
	}
	out, err := r.line(ctx, args...)
	commits := map[string]string{}
	for line := range strings.Lines(out) {
		commit, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		commits[name] = commit
	}
	return headsOf(commits), err
}

func headsOf(commits map[string]string) heads {
	return heads{main: commits[mainRef().name], team: commits[teamRef().name]}
}

// fetch brings the remote's commits.
func (r repository) fetch(ctx context.Context) (heads, error) {
	args := []string{"-c", "fetch.fsckObjects=true",
		"fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--", r.remote}
	var names []byte
	for _, ref := range r.refs {
		// As a pattern, the ref may be missing, and the remote does not list its other refs.
		args = append(args, "+"+ref.name+"*:"+ref.fetched+"*")
		names = fmt.Appendln(names, ref.fetched)
	}
	if _, err := r.git(ctx, nil, args...); err != nil {
		return heads{}, unavailable(err)
	}
	out, err := r.git(ctx, names, "cat-file", "--batch-check=%(objectname) %(objecttype)")
	if err != nil {
		return heads{}, err
	}
	commits := map[string]string{}
	for i, line := range strings.SplitN(strings.TrimSpace(string(out)), "\n", len(r.refs)) {
		switch commit, kind, _ := strings.Cut(strings.TrimSpace(line), " "); kind {
		case "missing":
		case "commit":
			commits[r.refs[i].name] = commit
		default:
			return heads{}, r.refs[i].refuse("%s is not a commit", r.refs[i].name)
		}
	}
	return headsOf(commits), nil
}

// commonBase returns the newest commit in the history of both, or "".
func (r repository) commonBase(ctx context.Context, a, b string) string {
	if a == "" || b == "" {
		return ""
	}
	base, _ := r.line(ctx, "merge-base", a, b)
	return base
}

// descends reports whether commit is, or follows, a known one.
func (r repository) descends(ctx context.Context, commit, known string) bool {
	return known != "" && (known == commit || r.commonBase(ctx, known, commit) == known)
}
