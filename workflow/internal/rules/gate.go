package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
)

// Protected says why no agent may write a file of the project, in any phase, or
// returns nil. With tree, everything below the path goes too.
func Protected(file, changesRoot string, tree, merging bool) *fault.Issue {
	lower := strings.ToLower(file) // many file systems ignore case
	name, inChange := path.Base(lower), files.Within(lower, changesRoot)
	denial := func(message, remedy string) *fault.Issue {
		return &fault.Issue{Code: "FILE_PROTECTED", Path: file, Message: message, Remediation: remedy}
	}
	switch {
	case lower == "todo.md" || path.Base(file) == "TODO.md":
		return denial("this file is the user's own", "Record the work with `comet record-todo`.")
	case lower == ".comet/config.yaml" || lower == ".comet/check-policy.json" || lower == ".comet" || tree && lower == ".":
		return denial("comet's settings decide what counts as evidence", "Ask the user to make that edit.")
	case merging:
		return nil
	case name == state.FileName:
		return denial("comet writes this file", "Use `comet state set`, `comet guard --apply` or `comet state restore`.")
	case inChange && path.Base(path.Dir(lower)) == ".comet" && slices.Contains([]string{"coordination.json", "subagent-progress.md", "checkpoint.json", "spec-base.json"}, name):
		return denial("comet writes this file", "Use `comet state checkpoint NAME --file -`, or `comet spec rebase`.")
	case tree && (files.Within(changesRoot, lower) || path.Dir(lower) == changesRoot):
		return denial("this folder holds a change's state", "Retire a change with `comet state abandon NAME`.")
	}
	return nil
}

// Unguarded reports whether a file outside the workflow's folders is a note or a document rather than source.
func Unguarded(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return path.Dir(file) == "." && extension == ".md" || files.Within(file, "docs") && slices.Contains([]string{".md", ".txt", ".rst", ".adoc"}, extension)
}

func (f *Facts) denial(file, what string) *fault.Issue {
	next := Next(f)
	remedy := "Next: " + next.Reason
	if next.Argv != nil {
		remedy += " Then run `" + text.Command(next.Argv...) + "`."
	}
	return &fault.Issue{Code: "WRITE_BLOCKED", Path: file, Message: what, Remediation: remedy}
}

// WriteSource says why a change does not allow an edit of source now, or returns nil.
func WriteSource(f *Facts, file string) *fault.Issue {
	switch {
	case f.Blocker != nil:
		return &fault.Issue{Code: "WRITE_BLOCKED", Path: file, Message: f.Blocker.String(), Remediation: f.Blocker.Remediation}
	case f.Phase == state.Verify || f.Phase == state.Archive:
		back := "`" + text.Command(f.command("transition", "verify-fail")...) + "`"
		if f.Phase == state.Archive {
			back = "`" + text.Command(f.command("transition", "archive-reopen")...) + "`, then " + back
		}
		return &fault.Issue{Code: "WRITE_BLOCKED", Path: file, Message: fmt.Sprintf("%s is in %s, where source stays as it was checked", f.Name, f.Phase),
			Remediation: "If it must change, go back to Build with " + back + "."}
	case f.Phase != state.Build:
		return f.denial(file, fmt.Sprintf("%s is in %s, and source is written in build", f.Name, f.Phase))
	case f.BuildPause != "":
		return f.denial(file, f.Name+" is paused")
	case !f.Preset() && !f.planReady():
		blocked := f.denial(file, f.Name+" has no plan yet")
		blocked.Remediation = planMissing(f)[0].Remediation
		return blocked
	}
	unmet := slices.Concat(designDocExists(f), autonomousInputs(f))
	if f.BuildMode == "autonomous" {
		unmet = slices.Concat(unmet, isolated(f), configured(f))
	}
	if len(unmet) > 0 {
		return &fault.Issue{Code: "WRITE_BLOCKED", Path: file, Message: unmet[0].String(), Remediation: unmet[0].Remediation}
	}
	return nil
}

// WriteArtifact judges a file in the change's own folder. Delta specs stay open
// to the end, because a conflict with another change shows only at the archive.
func WriteArtifact(f *Facts, file string) *fault.Issue {
	isSpec := files.Within(file, f.Dir+"/specs") || file == f.Dir+"/.openspec.yaml"
	switch {
	case f.Away:
		return WriteSource(f, file)
	case isSpec || f.Phase == state.Open || f.Phase == state.Design || f.Phase == state.Build:
		return nil
	}
	return WriteSource(f, file)
}

// WritePaper reports whether a change may write a Design Doc, plan or report: a
// recorded one until Archive, and a new one in its phase while none is recorded.
func WritePaper(f *Facts, file string) bool {
	recorded := slices.Contains([]text.Opt{f.DesignDoc, f.Plan, f.VerificationReport}, text.Opt(file))
	if f.Blocker != nil || f.Phase == state.Open || f.Phase == state.Archive {
		return false
	}
	folder := path.Dir(file)
	return recorded || strings.EqualFold(path.Ext(file), ".md") && (f.Phase == state.Design && folder == docs.DesignsDir && f.DesignDoc == "" ||
		f.Phase == state.Build && (folder == docs.PlansDir && !f.planReady() || folder == docs.DesignsDir && !f.Preset() && f.DesignDoc == "") ||
		f.Phase == state.Verify && folder == docs.ReportsDir && f.VerificationReport == "")
}
