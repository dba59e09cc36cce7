package adoption

import (
	"context"
	"strings"

	"comet/engine/git"
	"comet/engine/sessions"
	"comet/engine/store"
)

// origins says from which commit each change's work is measured. What the main branch has already
// cannot be told from other people's work, and so is never counted as a change's own.
type origins struct {
	head, fork string
	// onBranch has the changes whose folders this branch has edited since it left the main one.
	onBranch map[string]bool
}

func (o origins) of(name string) string {
	if o.onBranch[name] {
		return o.fork
	}
	return o.head
}

func (a *Adopter) findOrigins(ctx context.Context) (origins, error) {
	p := a.Layout.Project
	if p.Repo == nil {
		return origins{}, nil
	}
	found := origins{head: git.Head(ctx, p.Dir()), onBranch: map[string]bool{}}
	main, err := store.View(ctx, a.Changes.DB, sessions.LoadMainBranch)
	if err != nil {
		return found, err
	}
	if main == nil {
		main = sessions.GuessMainBranch(ctx, p)
	}
	if main == nil || main.Branch == p.Branch(ctx) {
		return found, nil
	}
	mergeBase := []string{"merge-base", "HEAD"}
	for _, ref := range main.Refs() {
		if tip := git.Commit(ctx, p.Dir(), ref); tip != "" {
			mergeBase = append(mergeBase, tip)
		}
	}
	if found.fork, _ = git.Run(ctx, p.Dir(), mergeBase...); found.fork == "" {
		return found, nil // a shallow clone, or a history of its own
	}
	changesRoot := a.Layout.ChangesRoot()
	diff := []string{"diff", "--name-only", "--relative", "--no-renames", "-z", found.fork, "HEAD", "--", changesRoot}
	edited, err := git.Fields(ctx, p.Dir(), diff...)
	for _, file := range edited {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, changesRoot+"/"), "/")
		found.onBranch[name] = true
	}
	return found, err
}
