package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// Write is an edit as the rule for protected files sees it.
type Write struct {
	File, ChangesRoot string
	// Tree means that everything below the path goes too.
	Tree bool
	// Merging means that Git awaits the resolution of a conflict.
	Merging bool
	// Retired means that the path lies in the folder of a change that was given up.
	Retired bool
}

// Protected says why no agent may write a file of the project, in any phase, or returns nil.
func Protected(w Write) *fault.Issue {
	lower := strings.ToLower(w.File) // many file systems ignore case
	name := path.Base(lower)
	isSettings := lower == project.ConfigPath || lower == project.PolicyPath || lower == ".comet"
	projections := []string{"coordination.json", "subagent-progress.md", "checkpoint.json", "spec-base.json"}
	inStateFolder := files.Within(lower, w.ChangesRoot) && path.Base(path.Dir(lower)) == ".comet"
	denial := func(message, remedy string) *fault.Issue {
		return &fault.Issue{Code: "FILE_PROTECTED", Path: w.File, Message: message, Remediation: remedy}
	}
	switch {
	case lower == "todo.md" || path.Base(w.File) == "TODO.md":
		return denial("this file is the user's own", "Record the work with `comet record-todo`.")
	case isSettings || w.Tree && lower == ".":
		return denial("comet's settings decide what counts as evidence", "Ask the user to make that edit.")
	case w.Merging || w.Retired && w.Tree:
		return nil
	case name == state.FileName:
		return denial("comet writes this file",
			"Use `comet state set`, `comet guard --apply` or `comet state restore`.")
	case inStateFolder && slices.Contains(projections, name):
		return denial("comet writes this file", "Use `comet state checkpoint NAME --file -`, or `comet spec rebase`.")
	case w.Tree && (files.Within(w.ChangesRoot, lower) || lower == w.ChangesRoot+"/archive"):
		return denial("this folder holds the project's changes", "Remove an abandoned change's own folder instead.")
	case w.Tree && path.Dir(lower) == w.ChangesRoot:
		return denial("this folder holds a change's state", "Retire a change with `comet state abandon NAME`.")
	}
	return nil
}

// Unguarded reports whether a file outside the workflow's folders is a note or a document rather than source.
func Unguarded(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	isMarkup := slices.Contains([]string{".md", ".markdown", ".mdown", ".mkd", ".rst", ".adoc", ".asciidoc"}, extension)
	if path.Dir(file) != "." {
		return files.Within(file, "docs") && (isMarkup || extension == ".txt")
	}
	// Other plain text at the top may be a build's input, as requirements.txt is.
	plain := []string{"readme", "license", "licence", "copying", "notice", "changelog", "authors", "contributing"}
	return isMarkup || slices.Contains(plain, strings.TrimSuffix(strings.ToLower(file), ".txt"))
}

// AllowedPath reports whether one of hook.allow_paths covers a file.
func AllowedPath(allowed []string, file string) bool {
	return slices.ContainsFunc(allowed, func(pattern string) bool {
		return files.Within(file, path.Clean(pattern)) || doublestar.MatchUnvalidated(pattern, file)
	})
}

// Output reports whether a file is named like what a command leaves behind. Unless Git tracks it, it is not source.
func Output(file string) bool {
	extensions := []string{".log", ".out", ".err", ".tmp", ".prof", ".pprof", ".trace", ".diff", ".patch"}
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}

// WriteBlocked is the denial of an edit.
func WriteBlocked(file, message, remedy string) *fault.Issue {
	return &fault.Issue{Code: "WRITE_BLOCKED", Path: file, Message: message, Remediation: remedy}
}

func (f *Facts) nextAsRemedy() string {
	action := next(f)
	if action.Argv == nil {
		return "Next: " + action.Reason
	}
	return "Next: " + action.Reason + " Then run " + quoted(action.Argv) + "."
}

// WriteSource says why a change does not allow an edit of source now, or returns nil.
func WriteSource(f *Facts, file string) (*fault.Issue, error) {
	return failClosed(f, func() *fault.Issue { return writeSource(f, file) })
}

func writeSource(f *Facts, file string) *fault.Issue {
	switch {
	case f.Blocker != nil:
		return WriteBlocked(file, f.Blocker.String(), f.Blocker.Remediation)
	case f.Phase == state.Verify || f.Phase == state.Archive:
		back := quoted(f.transitionArgv(state.VerifyFail))
		if f.Phase == state.Archive {
			back = quoted(f.transitionArgv(state.ArchiveReopen)) + ", then " + back
		}
		message := fmt.Sprintf("%s is in %s, where source stays as it was checked", f.Name, f.Phase)
		return WriteBlocked(file, message, "If it must change, go back to Build with "+back+".")
	case f.Phase != state.Build:
		message := fmt.Sprintf("%s is in %s, and source is written in build", f.Name, f.Phase)
		return WriteBlocked(file, message, f.nextAsRemedy())
	case f.BuildPause != "":
		return WriteBlocked(file, f.Name+" is paused", f.nextAsRemedy())
	case !f.Preset() && !f.hasPlan():
		return WriteBlocked(file, f.Name+" has no plan yet", planMissing(f)[0].Remediation)
	}
	unmet := slices.Concat(designDocExists(f), autonomousInputs(f))
	if f.BuildMode == "autonomous" {
		unmet = slices.Concat(unmet, isolated(f), configured(f))
	}
	if len(unmet) > 0 {
		return WriteBlocked(file, unmet[0].String(), unmet[0].Remediation)
	}
	return nil
}

// WriteArtifact judges a file in the change's own folder. Delta specs stay open
// to the end, because a conflict with another change shows only at the archive.
func WriteArtifact(f *Facts, file string) (*fault.Issue, error) {
	isSpec := files.Within(file, f.Dir+"/specs") || file == f.Dir+"/"+specs.OptionsFile
	beforeVerify := f.Phase == state.Open || f.Phase == state.Design || f.Phase == state.Build
	isReport := f.Phase == state.Verify && (file == string(f.VerificationReport) || f.Compact && file == f.ownReport())
	if !f.Away && (isSpec || beforeVerify || isReport) {
		return nil, nil
	}
	return WriteSource(f, file)
}

// WriteDocument reports whether a change may write a Design Doc, plan document or report: a
// recorded one until Archive, and a new one in its phase while none is recorded.
func WriteDocument(f *Facts, file string) (bool, error) {
	return failClosed(f, func() bool {
		if f.Blocker != nil || f.Phase == state.Open || f.Phase == state.Archive {
			return false
		}
		recorded := slices.Contains([]text.Opt{f.DesignDoc, f.Plan, f.VerificationReport}, text.Opt(file))
		return recorded || isMarkdown(file) && f.isDueIn(path.Dir(file))
	})
}

func (f *Facts) isDueIn(folder string) bool {
	switch folder {
	case docs.DesignsDir:
		return f.DesignDoc == "" && (f.Phase == state.Design || f.Phase == state.Build && !f.Preset())
	case docs.PlansDir:
		return f.Phase == state.Build && !f.planReady()
	case docs.ReportsDir:
		return f.Phase == state.Verify && (f.VerificationReport == "" || f.ReportFailed.get() || f.doneWritesReport())
	}
	return false
}
