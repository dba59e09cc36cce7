package facts

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// readDocuments returns the plan document, parsed, if the phase maps it to the tasks.
func (ld *Loader) readDocuments(c *changes.Change, l *Loaded) *tasks.Plan {
	read := func(path string) docs.Document { return docs.Read(ld.Layout.Root, path, c.Name) }
	l.Proposal = rules.Known(read(c.ProposalPath()))
	if !c.Preset() && c.Phase != state.Build && c.Phase != state.Verify {
		l.Design = rules.Known(read(c.File(docs.Design)))
	}
	if c.Phase == state.Design || c.Phase == state.Build {
		l.DesignDocument = rules.Known(read(l.DesignPath()))
	}
	if c.Phase == state.Verify {
		l.Report = rules.Known(read(string(c.VerificationReport)))
	}
	if c.Phase == state.Verify || c.Phase == state.Archive {
		return nil
	}
	document := read(string(c.Plan))
	plan := ld.Tasks.PlanToMap(&document)
	l.PlanDocument = rules.Known(document)
	return plan
}

// readDeltas checks the deltas where a guard asks for them, and the handoff in Design. Build looks only
// once its tasks are done, which spares each tick the work.
func (ld *Loader) readDeltas(ctx context.Context, c *changes.Change, l *Loaded) error {
	if c.Phase == state.Archive || c.Phase == state.Build && l.Tasks.Next != nil {
		l.Forecast = rules.Known[[]fault.Issue](nil)
		return nil
	}
	own, forecast, err := ld.Merger.Problems(ctx, &c.Row)
	if err != nil {
		return err
	}
	if c.Phase == state.Build { // its guard does not judge the deltas
		forecast = append(fault.Blocking(own), forecast...)
	} else {
		l.SpecIssues = rules.Known(own)
	}
	l.Forecast = rules.Known(forecast)
	if c.Phase != state.Design {
		return nil
	}
	status := docs.HandoffStale
	if handoff, err := c.ReadHandoff(ld.Layout.Root); err == nil {
		status = handoff.Status(ld.Layout.Root, string(c.HandoffContext), string(c.HandoffHash))
	}
	l.Handoff = rules.Known(status)
	return nil
}

// findConflicts looks for markers in the change's documents, and before an archive for unmerged paths.
// Those in tasks.md and in specs are found by their own parsers.
func (ld *Loader) findConflicts(ctx context.Context, c *changes.Change, l *Loaded) error {
	var issues []fault.Issue
	for _, name := range ld.proseDocuments(c) {
		if file, _ := ld.Layout.Root.ReadText(name, files.MaxDocument); file != nil {
			if err := text.RefuseConflict(name, file.Text); err != nil {
				issues = append(issues, fault.AsIssue(err))
			}
		}
	}
	if c.Phase == state.Archive {
		content, err := ld.Checker.Inputs.Content(ctx)
		if err != nil {
			return err
		}
		if len(content.Unmerged) > 0 {
			issues = append(issues, fault.Issue{
				Code: "UNMERGED_PATHS", Message: "Git has unmerged paths: " + text.Some(content.Unmerged, 5),
				Remediation: "Resolve each conflict and `git add` the file, then run the command again.",
			})
		}
	}
	l.Conflicts = rules.Known(issues)
	return nil
}

func (ld *Loader) proseDocuments(c *changes.Change) []string {
	names := c.RecordedDocuments()
	// A folder that cannot be read has missing artifacts, which the guards report.
	_ = fs.WalkDir(os.DirFS(string(ld.Layout.Root)), c.Dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".comet":
			return fs.SkipDir
		case name == c.TasksPath() || path.Base(name) == "spec.md":
		case strings.EqualFold(path.Ext(name), ".md") && !slices.Contains(names, name):
			names = append(names, name)
		}
		return err
	})
	return names
}
