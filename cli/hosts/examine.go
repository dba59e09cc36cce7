package hosts

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/project"
)

// Examine says which hosts are installed, and what is wrong with them.
func Examine(p *project.Project) (detail string, issues []fault.Issue) {
	issues = []fault.Issue{}
	names := Installed(p)
	if len(names) == 0 {
		return "none (add one with `comet init --host " + strings.Join(host.Names(), "|") + "`)", issues
	}
	for _, h := range described(names) {
		issues = append(issues, examine(p, h)...)
	}
	return strings.Join(names, ", "), issues
}

// examine reports what installing the host again would change.
func examine(p *project.Project, h host.Description) []fault.Issue {
	w, err := Install(p, []string{h.Name})
	if err != nil {
		return []fault.Issue{fault.AsIssue(err)}
	}
	result := w.Results[0]
	var outdated []fault.Issue
	for _, changed := range result.Changed {
		issue := fault.Issue{
			Code:        "HOST_OUTDATED",
			Path:        changed,
			Message:     "it lacks part of what comet needs in " + h.Title,
			Remediation: "Run `comet update`.",
			Argv:        []string{"comet", "update"},
		}
		if changed == h.SkillsFolder {
			issue.Warning, issue.Message = true, "the skills are not those of this comet"
		}
		if filepath.IsAbs(changed) {
			issue.Warning, issue.Message = true, "checks in the sandbox of "+h.Title+" cannot write the database"
		}
		outdated = append(outdated, issue)
	}
	return slices.Concat(outdated, missingSkills(w.edits), result.Issues)
}

// missingSkills finds the skills that a next step could name and the host would not have.
func missingSkills(edits []edit) (issues []fault.Issue) {
	for _, e := range edits {
		if e.before != nil || path.Base(e.path) != "SKILL.md" {
			continue
		}
		issues = append(issues, fault.Issue{
			Code:        "SKILL_MISSING",
			Path:        e.path,
			Message:     "the skill " + path.Base(path.Dir(e.path)) + " is not installed",
			Remediation: "Run `comet update`. Until then, do not go on with a step that needs it.",
			Argv:        []string{"comet", "update"},
		})
	}
	return issues
}
