package history

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"comet/engine/git"
	"comet/engine/store"
	"comet/workflow/internal/history/spans"
)

// survey is all that linking needs to know besides the commits' files.
type survey struct {
	history *spans.History
	shallow []string
	inGit   bool
	// uncommitted has the time of archiving for each folder that no commit has.
	uncommitted map[string]time.Time
	// unexplained are the folders that HEAD has, although no commit was seen to add them.
	unexplained map[string]bool
	// dirty has the uncommitted files that were last written before each of those folders was archived.
	dirty  map[string][]git.Edit
	census func() *census
}

func (u *update) survey(ctx context.Context, history *spans.History) (*survey, error) {
	p := u.Layout.Project
	s := &survey{
		history: history, shallow: u.shallow, inGit: p.Repo != nil,
		uncommitted: map[string]time.Time{}, unexplained: map[string]bool{}, dirty: map[string][]git.Edit{},
	}
	s.census = sync.OnceValue(func() *census {
		listed, _ := git.Fields(ctx, p.Dir(), "ls-files", "-z") // with none, whatever asks counts as a sweep
		return censusOf(listed)
	})
	if err := u.findUncommitted(ctx, s); err != nil {
		return nil, err
	}
	archive := make([]spans.Archived, len(u.dirs))
	for i, dir := range u.dirs {
		archive[i].Folder = stepFolder(dir)
		if f := u.stale[dir]; f != nil {
			archive[i].Base = f.base
		} else {
			archive[i].Base = u.rows[dir].Base
		}
		if at, found := s.uncommitted[dir]; found {
			archive[i].UncommittedAt = at.Unix()
		}
	}
	history.Measure(archive)
	return s, u.shareOutDirty(ctx, s)
}

func (s *survey) hasUnexplained() bool { return len(s.unexplained) > 0 }

func (u *update) findUncommitted(ctx context.Context, s *survey) (err error) {
	unseen := slices.DeleteFunc(slices.Clone(u.dirs), func(dir string) bool {
		return s.history.ArchivedIn(stepFolder(dir)) != nil
	})
	var inHead []string
	if len(unseen) > 0 && u.head != "" {
		args := []string{"ls-tree", "-z", "--name-only", u.head, "--"}
		for _, root := range spans.Roots() {
			args = append(args, root+spans.ArchivePrefix)
		}
		if inHead, err = git.Fields(ctx, u.Layout.Project.Dir(), args...); err != nil {
			return err
		}
	}
	for _, dir := range unseen {
		if slices.Contains(inHead, dir) {
			s.unexplained[dir] = true
		} else {
			s.uncommitted[dir] = lastWritten(u.Layout.Root, dir)
		}
	}
	return nil
}

// shareOutDirty gives each uncommitted file to the first change that was archived after it was written.
func (u *update) shareOutDirty(ctx context.Context, s *survey) error {
	var dirs []string
	needed := false
	for dir := range s.uncommitted {
		dirs = append(dirs, dir)
		needed = needed || u.stale[dir] != nil && u.stale[dir].receipt == nil
	}
	if !needed || !s.inGit {
		return nil
	}
	slices.SortFunc(dirs, func(a, b string) int { return s.uncommitted[a].Compare(s.uncommitted[b]) })
	dirty, err := git.Dirty(ctx, u.Layout.Project.Repo, u.Layout.Project.Dir())
	for _, file := range dirty {
		owner := len(dirs) - 1 // a deleted file has no time
		if info := u.Layout.Root.Stat(file); info != nil {
			owner = slices.IndexFunc(dirs, func(dir string) bool { return !s.uncommitted[dir].Before(info.ModTime()) })
		}
		if owner >= 0 && linkable(file) {
			s.dirty[dirs[owner]] = append(s.dirty[dirs[owner]], git.Edit{Status: git.Added, Path: path.Clean(file)})
		}
	}
	return err
}

func (s *survey) entries(tx *store.Tx, folders map[string]*folder) (entries []entry, err error) {
	for _, f := range folders {
		l := &linker{tx: tx, history: s.history, census: s.census, folder: f}
		if f.receipt != nil {
			err = l.fromReceipt()
		} else {
			err = l.fromCommits(s.dirty[f.dir])
		}
		if err != nil {
			return nil, err
		}
		e := entry{row: s.rowOf(f, l.links), folder: f, links: l.links}
		for _, noted := range f.noted {
			e.links = append(e.links, link{path.Clean(noted), onlyNoted})
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return newestFirst(b.place, a.place) })
	return entries, nil
}

func (s *survey) rowOf(f *folder, links []link) *row {
	r := &row{
		place: place{Dir: f.dir, Date: f.date}, Name: f.name, Base: f.base, Summary: f.summary, Reason: f.reason,
		Requirements: f.requirements, Damage: strings.Join(f.damage, "; "), Doubt: s.doubt(f, links),
	}
	archivedAt, isUncommitted := s.uncommitted[f.dir]
	if isUncommitted {
		r.Position = archivedAt.UnixNano() // after every commit
	}
	if commit := s.history.ArchivedIn(stepFolder(f.dir)); commit != nil {
		r.ArchivedIn, r.Position, archivedAt = commit.Hash, commit.ID, time.Unix(commit.Time, 0).UTC()
	}
	if r.Date == "" && !archivedAt.IsZero() {
		r.Date = archivedAt.Format(time.DateOnly)
	}
	r.Settled = !isUncommitted && !slices.ContainsFunc(links, func(l link) bool { return l.commitID == noCommit })
	return r
}

// doubt says why some of a change's files may be missing from its links, or returns "".
func (s *survey) doubt(f *folder, links []link) string {
	commits := s.history.CommitsOf(stepFolder(f.dir))
	has := func(tie spans.Tie) bool {
		return slices.ContainsFunc(commits, func(commit spans.Tied) bool { return commit.Tie == tie })
	}
	atEdge := func(commit spans.Tied) bool { return slices.Contains(s.shallow, commit.Hash) }
	lacksBase := f.base != "" && !s.history.Has(f.base)
	switch {
	case f.receipt != nil:
		return ""
	case !s.inGit:
		return "there is no receipt, and the project is not in Git"
	case slices.ContainsFunc(commits, atEdge) || lacksBase && len(s.shallow) > 0:
		return "the work began before the first commit of this clone"
	case s.unexplained[f.dir]:
		return "only a merge commit has the folder"
	case lacksBase:
		return "the commit that the work began at is not in this history, which may have been rewritten"
	case len(links) == 0 && has(spans.Shared):
		return "the commits were shared with other changes"
	}
	return ""
}
