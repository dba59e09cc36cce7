package lookup

import (
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/fingerprints"
	"comet/workflow/internal/state"
)

// The keys of a footprint that are no paths, and the values of those that are.
const (
	keyBefore = "/before"
	keyHead   = "/head"
	tracked   = "tracked"
	untracked = "untracked"
	// merged is a tracked main spec that the archive rewrote.
	merged = "merged"
)

// Footprint notes which files hold the work that is being archived, so that it shows when Git takes
// them back. specs are the main specs that the merge rewrites. It is nil outside Git.
func (f *Finder) Footprint(ctx context.Context, r *changes.Row, specs []string) (fingerprints.Fingerprint, error) {
	dir := f.Layout.Project.Dir()
	if f.Layout.Project.Repo == nil {
		return nil, nil
	}
	head := git.Head(ctx, dir)
	paths, err := f.Layout.DirtySource(ctx)
	if head == "" || err != nil {
		return nil, err
	}
	before := head
	if base := git.Commit(ctx, dir, string(r.BaseRef)); len(paths)+len(specs) == 0 && base != "" {
		before = base // the work is committed already
		if paths, err = f.Layout.SourceSince(ctx, base); err != nil {
			return nil, err
		}
	}
	const enough = 100
	paths = slices.Concat(specs, paths)
	paths = paths[:min(len(paths), enough)]
	footprint := fingerprints.Fingerprint{keyBefore: before, keyHead: head}
	if len(paths) == 0 {
		return footprint, nil
	}
	for _, name := range paths {
		footprint[name] = untracked
	}
	indexed, err := git.Fields(ctx, dir, append([]string{"ls-files", "-z", "--"}, paths...)...)
	for _, name := range indexed {
		footprint[name] = tracked
		if slices.Contains(specs, name) {
			footprint[name] = merged
		}
	}
	return footprint, err
}

// rewind is an archived change, held against what Git now shows.
type rewind struct {
	*Finder
	row *changes.Row
	// back means that its active folder is here again.
	back      bool
	footprint fingerprints.Fingerprint
	// delivered means that a delivery is authorized, which has its own words for a branch that is gone.
	delivered bool
}

// retired returns an archived or abandoned change. Its Drift says if Git has taken the archive back.
func (f *Finder) retired(ctx context.Context, r *changes.Row) (*changes.Change, error) {
	c := &changes.Change{Row: *r}
	repo := f.Layout.Project.Repo
	if !r.Archived || repo != nil && (repo.Merging() || repo.Detour() != nil) {
		return c, nil
	}
	w := rewind{Finder: f, row: r, back: f.Holds(f.Layout.ChangeDir(r.Name), r)}
	err := f.Changes.DB.Read(ctx, func(tx *store.Tx) error {
		authorized, err := delivery.Load(tx, r.RunID)
		if err != nil {
			return err
		}
		w.delivered = authorized != nil
		w.footprint, err = fingerprints.Load(tx, r.RunID, fingerprints.Archived)
		return err
	})
	if err != nil {
		return nil, err
	}
	if cause, undo := w.cause(ctx); cause != "" {
		c.Drift = w.refusal(ctx, cause, undo)
	}
	return c, nil
}

// cause says what has become of the archive, or "" if it stands: here, on another branch, or tidied away.
// undo is the Git command that brings it back, if there is one.
func (w rewind) cause(ctx context.Context) (cause string, undo []string) {
	l, dir := w.Layout, w.row.Dir
	if l.Root.Exists(dir) {
		undone := w.back || w.isUndone(ctx, w.paths(merged)) || w.hasTracked() && w.workIsGone(ctx)
		if !undone || l.InCommit(ctx, "HEAD", dir) || !w.back && w.ownBranchHasWork(ctx) {
			return "", nil
		}
		return "Git has since taken edits of it back, and its archive folder is not committed", nil
	}
	if w.wasRenamed() || !w.back && l.InCommit(ctx, "HEAD", dir) {
		return "", nil
	}
	if removal := w.lastCommit(ctx, "HEAD"); removal != "" && !l.InCommit(ctx, "HEAD", dir) {
		if !w.back && !w.isRevert(ctx, removal) && !w.workIsGone(ctx) {
			return "", nil
		}
		return "the commit " + removal + " took it back", []string{"git", "revert", "--no-edit", removal}
	}
	atHome := w.row.Home == l.Project.Dir() && string(w.row.BoundBranch) == l.Project.Branch(ctx)
	if (!w.back || !atHome) && !w.isLost(ctx, atHome) {
		return "", nil
	}
	if commit := w.lastHolder(ctx); commit != "" {
		undo = w.bringBack(ctx, commit)
	}
	if w.back {
		return "its archive is gone and its folder is back", undo
	}
	return "its archive is gone: no branch has it, as after a reset or the deletion of a branch", undo
}

// bringBack returns the command that brings a commit's work here. A stash is made of commits too.
func (w rewind) bringBack(ctx context.Context, commit string) []string {
	stashes, _ := git.Run(ctx, w.Layout.Project.Dir(), "stash", "list", "--no-show-signature", "--format=%gd %H %P")
	for line := range strings.Lines(stashes) {
		if name, _, _ := strings.Cut(line, " "); strings.Contains(line, " "+commit) && !w.isBaseOf(ctx, commit, name) {
			return []string{"git", "stash", "pop", name}
		}
	}
	return []string{"git", "merge", commit}
}

func (w rewind) isBaseOf(ctx context.Context, commit, stash string) bool {
	return git.IsAncestor(ctx, w.Layout.Project.Dir(), commit, stash+"^")
}

func (w rewind) refusal(ctx context.Context, cause string, undo []string) error {
	var ways []string
	if w.back || w.Layout.Root.Exists(w.row.Dir) || w.lastHolder(ctx) != "" {
		ways = append(ways, "go on with it here: `comet state adopt "+w.row.Name+"`")
	}
	if undo != nil {
		ways = append(ways, "bring the archived work back: `"+text.Command(undo...)+"`")
	}
	ways = append(ways, "give it up: `comet state abandon "+w.row.Name+"`")
	at := w.row.Dir
	if w.back {
		at = w.Layout.ChangeDir(w.row.Name)
	}
	return fault.New(codeRewound, "%s was archived, but %s", w.row.Name, cause).At(at, 0).
		Hint("If the work is in a stash or on a remote, bring it back. Otherwise %s.", strings.Join(ways, "; or "))
}

// isLost reports whether nothing has the archive, and the work went with it.
func (w rewind) isLost(ctx context.Context, atHome bool) bool {
	p := w.Layout.Project
	if p.Repo == nil || w.delivered && !w.back {
		return false
	}
	if home := p.Worktree(w.row.Home); home != nil && home.Root.Exists(w.row.Dir) {
		return false
	}
	refs := []string{"--branches", "--tags", "--remotes"}
	if atHome { // this very branch had it
		refs = refs[:1]
	}
	if w.lastCommit(ctx, refs...) != "" {
		return false
	}
	if w.back {
		return true
	}
	if w.footprint == nil { // only a commit that had it tells a loss from tidying
		return w.lastHolder(ctx) != ""
	}
	if w.ownBranchHasWork(ctx) {
		return false
	}
	return w.workIsGone(ctx) || !git.IsAncestor(ctx, p.Dir(), w.footprint[keyHead], "HEAD")
}

// paths returns the footprint's files of these kinds.
func (w rewind) paths(kinds ...string) (paths []string) {
	for name, kind := range w.footprint {
		if slices.Contains(kinds, kind) {
			paths = append(paths, name)
		}
	}
	return paths
}

func (w rewind) hasTracked() bool { return len(w.paths(tracked, merged)) > 0 }

// workIsGone reports whether the footprint's files are as they were before the work. A reset leaves
// untracked files behind, so those tell only where there are no others.
func (w rewind) workIsGone(ctx context.Context) bool {
	paths := w.paths(tracked, merged, untracked)
	if !w.hasTracked() && slices.ContainsFunc(paths, w.Layout.Root.Exists) {
		return false
	}
	return w.isUndone(ctx, paths)
}

// isUndone reports whether files are as they were before the work: here, or in the given revision.
func (w rewind) isUndone(ctx context.Context, paths []string, revision ...string) bool {
	diff := []string{"diff", "--quiet", "--no-ext-diff", w.footprint[keyBefore]}
	diff = slices.Concat(diff, revision, []string{"--"}, paths)
	return len(paths) > 0 && git.Succeeds(ctx, w.Layout.Project.Dir(), diff...)
}

// ownBranchHasWork reports whether the work is merely out of sight, on the branch where it was done.
func (w rewind) ownBranchHasWork(ctx context.Context) bool {
	p, branch := w.Layout.Project, string(w.row.BoundBranch)
	if branch == "" || branch == p.Branch(ctx) {
		return false
	}
	tip := git.Commit(ctx, p.Dir(), "refs/heads/"+branch)
	return tip != "" && !w.isUndone(ctx, w.paths(tracked, merged, untracked), tip)
}

func (w rewind) wasRenamed() bool {
	entries, _ := w.Layout.Root.List(w.Layout.ArchiveRoot())
	for _, entry := range entries {
		dir := path.Join(w.Layout.ArchiveRoot(), entry.Name())
		if strings.Contains(entry.Name(), w.row.Name) && w.Holds(dir, w.row) {
			return true
		}
	}
	return false
}

// lastCommit returns the newest commit that touched the archived state, among those that options select.
func (w rewind) lastCommit(ctx context.Context, options ...string) string {
	if w.Layout.Project.Repo == nil {
		return ""
	}
	log := append([]string{"log", "-1", "--no-show-signature", "--format=%h"}, options...)
	commit, _ := git.Run(ctx, w.Layout.Project.Dir(), append(log, "--", path.Join(w.row.Dir, state.FileName))...)
	return commit
}

// lastHolder returns a commit that has the archive, even one that only the reflog or a stash remembers.
func (w rewind) lastHolder(ctx context.Context) string {
	return w.lastCommit(ctx, "--all", "--reflog", "--full-history", "--no-patch", "--no-renames", "--diff-filter=AM")
}

func (w rewind) isRevert(ctx context.Context, commit string) bool {
	message, _ := git.Run(ctx, w.Layout.Project.Dir(), "log", "-1", "--no-show-signature", "--format=%B", commit)
	return strings.HasPrefix(message, `Revert "`) || strings.Contains(message, "This reverts commit")
}

// Rewound returns those of the latest archived changes that Git has taken back without leaving a folder.
func (f *Finder) Rewound(ctx context.Context) (rewound []*changes.Change, err error) {
	const latest = 5
	rows, err := store.View(ctx, f.Changes.DB, func(tx *store.Tx) ([]changes.Row, error) {
		return changes.LastArchived(tx, latest)
	})
	for i, r := range rows {
		if f.Layout.Root.Exists(f.Layout.ChangeDir(r.Name)) || i > 0 && f.Layout.Root.Exists(r.Dir) {
			continue
		}
		c, err := f.retired(ctx, &r)
		if err != nil {
			return nil, err
		}
		if !c.Rewound() {
			continue
		}
		// Once its name is taken again, the commands that would settle it mean the newer change.
		named, err := f.Changes.Named(ctx, r.Name)
		if err != nil {
			return nil, err
		}
		if named != nil && named.RunID == r.RunID {
			rewound = append(rewound, c)
		}
	}
	return rewound, err
}

// EvenRewound is Find for the operations that settle a rewound change.
func (f *Finder) EvenRewound(ctx context.Context, name string) (*changes.Change, error) {
	c, refusal := f.Find(ctx, name)
	if !fault.Is(refusal, codeRewound) {
		return c, refusal
	}
	file := f.readState(name, f.Layout.ChangeDir(name), nil)
	if file.state == nil {
		return nil, changes.Moved(name)
	}
	r, err := f.Changes.ByID(ctx, file.state.RunID)
	if err != nil {
		return nil, err
	}
	if r == nil {
		return nil, changes.Moved(name)
	}
	return &changes.Change{Row: *r, Drift: refusal}, nil
}
