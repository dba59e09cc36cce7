// Package writegate decides whether an agent may write a file: by the selected change's phase, and by
// its Session's plan.
package writegate

import (
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/plans"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// Gate judges the edits in one worktree.
type Gate struct {
	DB     *store.DB
	Layout *layout.Layout
	Finder *lookup.Finder
	Facts  *facts.Loader
}

// Judge returns why an edit is denied, or nil; with `guard: warn` the reason is a warning. With tree,
// everything below the path goes too. An edit that the change or plan allows starts no process.
func (g *Gate) Judge(ctx context.Context, caller sessions.Caller, file string, tree bool) (*fault.Issue, error) {
	repo, mode := g.Layout.Project.Repo, g.Layout.Config.Guard
	write := rules.Write{
		File: file, ChangesRoot: g.Layout.ChangesRoot(), Tree: tree,
		Merging: repo != nil && repo.Merging(), Retired: tree && g.inAbandoned(ctx, file),
	}
	if denial := rules.Protected(write); denial != nil {
		return denial, nil
	}
	isScratch := slices.Contains(strings.Split(file, "/"), ".comet") || files.Within(file, ".superpowers")
	if mode == project.GuardOff || write.Merging || isScratch || notes.IsFile(g.Layout, file) {
		return nil, nil
	}
	denial, err := g.judgeByPlace(ctx, caller, file)
	if denial == nil || err != nil {
		return nil, err
	}
	if !g.Layout.IsOwn(file) && g.isOutput(ctx, file) {
		return nil, nil
	}
	denial.Warning = mode == project.GuardWarn
	return denial, nil
}

// JudgeSome is Judge for a command that may rewrite some files in a folder. Which ones is not known, so under a
// plan it is allowed, and the plan's archive sees what came of it.
func (g *Gate) JudgeSome(ctx context.Context, caller sessions.Caller, folder string) (*fault.Issue, error) {
	plan, err := store.View(ctx, g.DB, func(tx *store.Tx) (*plans.Plan, error) {
		return plans.Active(tx, caller.LineageID())
	})
	if err != nil || plan != nil {
		return nil, err
	}
	return g.Judge(ctx, caller, folder, false)
}

// isOutput reports whether a path is no source: Git ignores it, or it is a log or the like that Git does not track.
func (g *Gate) isOutput(ctx context.Context, file string) bool {
	p := g.Layout.Project
	if p.Repo == nil {
		return rules.Output(file)
	}
	if git.Ignored(ctx, p.Dir(), file) {
		return true
	}
	if rules.Output(file) {
		return !git.Succeeds(ctx, p.Dir(), "ls-files", "--error-unmatch", "--", file)
	}
	// A pattern such as build/ matches only a folder, which this may be about to become.
	mayBeFolder := path.Ext(strings.TrimPrefix(path.Base(file), ".")) == "" && !p.Root.Exists(file)
	return mayBeFolder && git.Ignored(ctx, p.Dir(), file+"/")
}

// changeNameOf returns the change in whose folder a file lies, or "".
func (g *Gate) changeNameOf(file string) string {
	rest, inChanges := strings.CutPrefix(file, g.Layout.ChangesRoot()+"/")
	if name, _, _ := strings.Cut(rest, "/"); inChanges && state.CheckName(name) == nil {
		return name
	}
	return ""
}

func (g *Gate) inAbandoned(ctx context.Context, file string) bool {
	name := g.changeNameOf(file)
	if name == "" {
		return false
	}
	c, err := g.Finder.Find(ctx, name)
	return err == nil && c.Abandoned
}

func (g *Gate) judgeByPlace(ctx context.Context, caller sessions.Caller, file string) (*fault.Issue, error) {
	if name := g.changeNameOf(file); name != "" {
		return g.judgeArtifact(ctx, name, file)
	}
	if files.Within(file, docs.Root) {
		return g.judgeDocument(ctx, file)
	}
	own := g.Layout.IsOwn(file)
	if !own && rules.AllowedPath(g.Layout.Config.Hook.AllowPaths, file) {
		return nil, nil
	}
	return g.judgeSource(ctx, caller, file, !own && rules.Unguarded(file))
}

// judgeArtifact lets the folder's own change govern. A folder with no usable state is still being prepared.
func (g *Gate) judgeArtifact(ctx context.Context, name, file string) (*fault.Issue, error) {
	c, err := g.Finder.Find(ctx, name)
	if lookup.IsFree(err) || lookup.IsUnusable(err) {
		return nil, nil
	}
	if err != nil || !c.Active() {
		return nil, err
	}
	loaded, err := g.Facts.Load(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	return rules.WriteArtifact(loaded.Facts, file)
}

// judgeDocument allows a Design Doc, plan document or report that any change here is due to write.
func (g *Gate) judgeDocument(ctx context.Context, file string) (*fault.Issue, error) {
	if g.selectedWrites(ctx, file) {
		return nil, nil
	}
	here, err := g.Finder.ActiveHere(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range here {
		if due, err := g.isDue(ctx, c, file); due || err != nil {
			return nil, err
		}
	}
	return rules.WriteBlocked(file, "no change is due to write this document",
		"A Design Doc is written in design, a plan in build and a report in verify; "+
			"edit the recorded one if there is one. Run `comet status`."), nil
}

// selectedWrites spares the usual document a survey of every change. That survey reports whatever fails here.
func (g *Gate) selectedWrites(ctx context.Context, file string) bool {
	name, _ := g.Finder.Selected(ctx)
	if name == "" {
		return false
	}
	c, err := g.Finder.Find(ctx, name)
	if err != nil || !c.Active() {
		return false
	}
	due, _ := g.isDue(ctx, c, file)
	return due
}

func (g *Gate) isDue(ctx context.Context, c *changes.Change, file string) (bool, error) {
	loaded, err := g.Facts.Load(ctx, c, facts.Quick)
	if err != nil {
		return false, err
	}
	return rules.WriteDocument(loaded.Facts, file)
}
