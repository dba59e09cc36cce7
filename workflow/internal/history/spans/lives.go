package spans

import (
	"slices"
	"strings"

	"comet/workflow/internal/layout"
)

// life is one change as Git saw it, from its first commit to the archive.
type life struct {
	// names are all that its folder was called while it was active.
	names []string
	// own are the commits that touched its folder until it was archived, and later those that did afterwards.
	own, later []int
	// end is where it was archived or removed, or none while it goes on.
	end      int
	archived bool
	// base is the commit that its state file says it started from, or none.
	base int
	// span are the commits that were made while it lasted.
	span []int
}

// lives follows the changes' folders through a history.
type lives struct {
	all []*life
	// in finds a change by its folder, as a Step names it.
	in map[string]*life
	// sharing counts, for each commit, the changes whose folders it touched.
	sharing []int
}

func follow(g *graph) *lives {
	l := &lives{in: map[string]*life{}, sharing: make([]int, len(g.commits))}
	for at, commit := range g.commits {
		// The archive comes first, so that it claims an active folder which the same commit removes.
		for _, step := range commit.Steps {
			if step.Archived() {
				l.stepInArchive(at, step, commit.Steps)
			}
		}
		for _, step := range commit.Steps {
			if !step.Archived() {
				l.stepOutside(at, step, commit.Steps)
			}
		}
	}
	return l
}

func (l *lives) begin(name string) *life {
	begun := &life{names: []string{name}, end: none, base: none}
	l.all = append(l.all, begun)
	return begun
}

func (l *lives) touch(change *life, at int) {
	if !slices.Contains(change.own, at) {
		change.own = append(change.own, at)
		l.sharing[at]++
	}
}

func (l *lives) stepInArchive(at int, step Step, steps []Step) {
	if known := l.in[step.Folder]; known != nil {
		if !step.NotesOnly && !step.Removed {
			known.later = append(known.later, at)
			l.sharing[at]++
		}
		return
	}
	if !step.Added {
		return
	}
	if renamed := l.movedFrom(step, steps); renamed != nil && renamed.archived {
		l.in[step.Folder] = renamed
		return
	}
	change := l.takeActive(step.Folder)
	if change == nil {
		change = l.takeMoved(step, steps)
	}
	if change == nil {
		change = l.begin(NameOf(step.Folder))
	}
	l.touch(change, at)
	change.end, change.archived = at, true
	l.in[step.Folder] = change
}

func (l *lives) stepOutside(at int, step Step, steps []Step) {
	change := l.in[step.Folder]
	switch {
	case change == nil && step.Removed:
		return
	case change == nil:
		if change = l.takeMoved(step, steps); change == nil {
			change = l.begin(step.Folder)
		}
		change.names = append(change.names, step.Folder)
		l.in[step.Folder] = change
	}
	l.touch(change, at)
	change.end, change.archived = none, false
	if step.Removed {
		change.end = at
	}
}

// movedFrom returns the change whose folder a step's commit has renamed to this one, or nil.
func (l *lives) movedFrom(step Step, steps []Step) *life {
	vacated := func(other Step) bool { return other.Folder == step.From && other.Removed }
	if !slices.ContainsFunc(steps, vacated) {
		return nil
	}
	return l.in[step.From]
}

func (l *lives) takeMoved(step Step, steps []Step) *life {
	change := l.movedFrom(step, steps)
	if change != nil {
		delete(l.in, step.From)
	}
	return change
}

// takeActive returns the active change that an archived folder is named after, and frees its name; or nil.
func (l *lives) takeActive(folder string) *life {
	for _, name := range []string{NameOf(folder), strings.TrimPrefix(folder, ArchivePrefix)} {
		if change := l.in[name]; change != nil {
			delete(l.in, name)
			return change
		}
	}
	return nil
}

// NameOf returns the name of the change in an archived folder, without the date.
func NameOf(folder string) string {
	name := strings.TrimPrefix(folder, ArchivePrefix)
	for layout.ArchivedName(name) != "" { // some tools date a name that already has a date
		name = layout.ArchivedName(name)
	}
	return name
}

// lastTouch returns the change's last sign of life before a commit.
func (c *life) lastTouch(before int) int {
	if earlier, _ := slices.BinarySearch(c.own, before); earlier > 0 {
		return c.own[earlier-1]
	}
	return before // it began with a commit of source, at its base
}
