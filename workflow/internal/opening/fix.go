package opening

import (
	"context"
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// Fix opens a hotfix with one task, already in Build. name may be "".
func (o *Opener) Fix(ctx context.Context, summary, name string) (_ *Opened, err error) {
	if summary = text.OneLine(summary); summary == "" || len(summary) > 2000 {
		return nil, fault.New("INVALID_ARGUMENT", "the summary must have between 1 and 2000 bytes").
			Hint("Run, for example, `comet fix \"Stop the crash on empty input\"`.")
	}
	if name == "" {
		if name, err = o.freeName(ctx, slug(summary)); err != nil {
			return nil, err
		}
	}
	r, err := o.newRow(ctx, name, state.Hotfix)
	if err != nil {
		return nil, err
	}
	if o.Layout.HasArtifacts(r.Dir) {
		return nil, fault.New("CHANGE_EXISTS", "the folder already has documents").At(r.Dir, 0).
			Hint("Choose another --name, or run `comet state init %s hotfix`.", name)
	}
	state.On(state.OpenComplete).Apply(&r.State, "")
	r.FixTask = text.RandomID(8)
	summary = strings.ReplaceAll(summary, "<!--", "&lt;!--") // or it could pass for an ID marker
	// One after the other, since a schema may have one file for both.
	artifacts := map[string]string{r.ProposalFile(): fmt.Sprintf("# %s\n\n%s\n", name, summary)}
	artifacts[r.TasksFile()] = "- [ ] " + summary + tasks.Marker(r.FixTask) + "\n"
	return o.open(ctx, r, artifacts)
}

// slug makes a change name from a summary's first ASCII words.
func slug(summary string) string {
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	words := strings.FieldsFunc(strings.ToLower(summary), isSeparator)
	name := "fix"
	for i, word := range words[:min(len(words), 6)] {
		if len(name)+len(word) < 40 && (i > 0 || word != "fix") {
			name += "-" + word
		}
	}
	if name == "fix" {
		name += "-" + text.RandomID(6)
	}
	return name
}

func (o *Opener) freeName(ctx context.Context, base string) (string, error) {
	name := base
	for n := 2; ; n++ {
		r, err := o.Changes.Named(ctx, name)
		if err != nil {
			return "", err
		}
		if r == nil && !o.Layout.Root.Exists(o.Layout.ChangeDir(name)) && o.Layout.ArchivedDirs(name) == nil {
			return name, nil
		}
		name = fmt.Sprintf("%s-%d", base, n)
	}
}
