package baseline_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"comet/engine/project"
	"comet/workflow/internal/baseline"
	wt "comet/workflow/internal/workflowtest"
)

func resolve(p *wt.Project) *baseline.Base {
	keeper := &baseline.Keeper{DB: p.DB, Inputs: p.Inputs()}
	return wt.Must(keeper.Resolve(p.TB.Context(), &p.Change().Row))
}

// describe gives the base's files as name=content.
func describe(p *wt.Project, base *baseline.Base) string {
	var files []string
	for _, name := range slices.Sorted(maps.Keys(base.Tree)) {
		if name != project.ConfigPath {
			content := wt.Must(base.Read(p.TB.Context(), base.Tree[name]))
			files = append(files, name+"="+strings.TrimSpace(string(content)))
		}
	}
	return strings.Join(files, " ")
}

func commit(p *wt.Project, name, content string) {
	p.Write(name, content)
	p.Commit()
}

// onTopic opens the change on a branch that main has since moved on from.
func onTopic(p *wt.Project) {
	p.Git("branch", "topic")
	commit(p, "lib.txt", "theirs")
	p.Git("switch", "--quiet", "topic")
	p.InOpen(wt.Ticked)
}

func TestTheBaseTakesInOnlyWhatOthersDid(t *testing.T) {
	const untouched, moved = "app.txt=ok lib.txt=ok", "app.txt=ok lib.txt=theirs"
	for _, c := range []struct {
		about string
		git   [][]string
		want  string
	}{
		{"its own commits", nil, untouched},
		{"an amended commit", [][]string{{"commit", "--amend", "--message=other"}}, untouched},
		{"a merge", [][]string{{"merge", "--no-edit", "main"}}, moved},
		{"a merge committed by hand", [][]string{{"merge", "--no-commit", "main"}, {"commit", "--no-edit"}}, moved},
		{"a merge undone", [][]string{{"merge", "--no-edit", "main"}, {"reset", "--hard", "HEAD^"}}, untouched},
		{"a rebase", [][]string{{"rebase", "main"}}, moved},
		{"a pull that rebases", [][]string{{"pull", "--rebase", ".", "main"}}, moved},
		{"a rebase onto its own commit", [][]string{{"rebase", "--force-rebase", "HEAD^"}}, untouched},
		{"its work merged into main", [][]string{{"switch", "main"}, {"merge", "--no-edit", "topic"}}, moved},
		{"main forwarded to its work", [][]string{
			{"rebase", "main"}, {"switch", "main"}, {"merge", "--ff-only", "topic"},
		}, moved},
	} {
		t.Run(c.about, func(t *testing.T) {
			p := wt.New(t)
			onTopic(p)
			commit(p, "app.txt", "mine")
			commit(p, "new.txt", "mine")
			for _, args := range c.git {
				p.Git(args...)
			}
			if got := describe(p, resolve(p)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestUncommittedWorkIsKeptUntilItIsForgotten(t *testing.T) {
	p := wt.New(t)
	p.Write("app.txt", "edited")
	p.Write("草稿 1.txt", "draft")
	p.Remove("lib.txt")
	p.InOpen(wt.Ticked)
	p.Write("app.txt", "mine")
	p.Remove("草稿 1.txt")
	base := resolve(p)
	if got := describe(p, base); got != "app.txt=edited 草稿 1.txt=draft" {
		t.Errorf("got %s", got)
	}

	p.OK(baseline.Forget(p.DB.Dir(), []string{p.Change().RunID}))
	if content, err := base.Read(t.Context(), base.Tree["app.txt"]); err == nil {
		t.Errorf("it still reads %q", content)
	}
}

func TestAFileThatBothSidesAlteredIsBlended(t *testing.T) {
	p := wt.New(t)
	p.Write("lib.txt", "draft")
	p.InOpen(wt.Ticked)
	p.Git("stash", "--quiet")
	p.Git("switch", "--quiet", "--create", "upstream")
	p.Write("lib.txt", "theirs")
	p.Git("commit", "--all", "--message=theirs")
	p.Git("switch", "--quiet", "main")
	p.Git("merge", "--ff-only", "upstream")
	p.Write("lib.txt", "both")
	base := resolve(p)
	if base.Tree["lib.txt"].ID != p.Git("hash-object", "lib.txt") || !slices.Equal(base.Blended, []string{"lib.txt"}) {
		t.Errorf("got %v, blended %v", base.Tree, base.Blended)
	}
}

func TestOwnCommitsThatComeBackAmongOthersAreNoted(t *testing.T) {
	p := wt.New(t)
	onTopic(p)
	commit(p, "app.txt", "mine")
	if resolve(p).HasOwnWork {
		t.Fatal("nothing has come back yet")
	}
	mergedElsewhere := p.Git("commit-tree", "-p", "main", "-p", "topic", "-m", "merge", "topic^{tree}")
	p.Git("switch", "--quiet", "main")
	p.Git("merge", "--ff-only", mergedElsewhere)
	if !resolve(p).HasOwnWork {
		t.Error("the base passes for other people's work")
	}
}
