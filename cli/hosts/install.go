package hosts

import (
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Result is what installing or removing does to one host.
type Result struct {
	Host  string `json:"host"`
	Title string `json:"title"`
	// Changed lists the settings files that change, and the skills' folder if any skill does.
	Changed  []string      `json:"changed"`
	Issues   []fault.Issue `json:"issues"`
	Activate string        `json:"activate,omitempty"`
}

// Work is every edit of an installation or a removal, worked out before any is made.
type Work struct {
	Results []Result
	project *project.Project
	kind    string
	edits   []edit
}

type edit struct {
	path          string
	before, after []byte
}

// Installed names the hosts whose files mention a comet hook or server.
func Installed(p *project.Project) (names []string) {
	for _, h := range known(p) {
		if slices.ContainsFunc(h.settings, func(s setting) bool { return holdsComet(p, s) }) {
			names = append(names, h.name)
		}
	}
	return names
}

func holdsComet(p *project.Project, s setting) bool {
	file, err := read(p, s.path())
	if err != nil {
		return false
	}
	content := string(file.Text)
	without, err := s.remove(content)
	if err != nil { // a broken file is comet's concern only if comet is in it
		return strings.Contains(content, "comet")
	}
	return without != content
}

// Install works out what the named hosts lack.
func Install(p *project.Project, names []string) (*Work, error) {
	w := &Work{project: p, kind: "host.install", Results: []Result{}}
	for _, h := range known(p) {
		if !slices.Contains(names, h.name) {
			continue
		}
		result, err := w.editSettings(h, setting.add)
		if err == nil {
			err = w.addSkills(h, result)
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(result.Changed, func(name string) bool { return name != h.skills }) {
			result.Activate = h.activate
		}
		if _, err := exec.LookPath("comet"); err != nil {
			result.Issues = append(result.Issues, fault.Issue{Code: "NOT_ON_PATH", Warning: true,
				Message: h.title + " runs `comet`, which is not on PATH", Remediation: "Put the program in a folder on PATH."})
		}
		w.Results = append(w.Results, *result)
	}
	return w, nil
}

// Remove works out how to take comet out of the named hosts. Skills stay while another host reads the same folder.
func Remove(p *project.Project, names []string) (*Work, error) {
	w := &Work{project: p, kind: "host.remove", Results: []Result{}}
	installed, all := Installed(p), known(p)
	for _, h := range all {
		if !slices.Contains(names, h.name) {
			continue
		}
		result, err := w.editSettings(h, setting.remove)
		if err == nil && !slices.ContainsFunc(all, func(other host) bool {
			return slices.Contains(installed, other.name) && !slices.Contains(names, other.name) &&
				project.Resolve(p.Root.Abs(other.skills)) == project.Resolve(p.Root.Abs(h.skills))
		}) {
			err = w.removeSkills(h, result)
		}
		if err != nil {
			return nil, err
		}
		w.Results = append(w.Results, *result)
	}
	return w, nil
}

func (w *Work) editSettings(h host, change func(setting, string) (string, error)) (*Result, error) {
	result := &Result{Host: h.name, Title: h.title, Changed: []string{}, Issues: []fault.Issue{}}
	for _, s := range h.settings {
		file, err := read(w.project, s.path())
		if err != nil {
			return nil, err
		}
		content, err := change(s, string(file.Text))
		if err != nil {
			return nil, err
		}
		if content != string(file.Text) {
			w.stage(file, content)
			result.Changed = append(result.Changed, s.path())
		}
	}
	return result, nil
}

// read returns a file under its real path, so that hosts whose folders are
// linked share one edit and the link survives a removal. A missing file is empty.
func read(p *project.Project, name string) (*files.File, error) {
	resolved, inside := p.Root.Rel(project.Resolve(p.Root.Abs(name)))
	if !inside {
		return nil, fault.New("INVALID_PATH", "the path leads outside the project").At(name, 0).Hint("Replace the symbolic link with the real file or folder.")
	}
	file, err := p.Root.ReadText(resolved, files.MaxSettings)
	if file == nil && err == nil {
		file = &files.File{Path: resolved}
	}
	return file, err
}

// stage notes a file's new content. Empty content removes it.
func (w *Work) stage(file *files.File, content string) {
	e := edit{path: file.Path, before: file.Raw}
	if content != "" {
		e.after = file.Edited([]byte(content))
	}
	w.edits = append(w.edits, e)
}

// Apply makes all the edits or none.
func (w *Work) Apply(ctx context.Context, db *store.DB, actor store.Actor) error {
	if len(w.edits) == 0 {
		return nil
	}
	var changed []string
	for _, result := range w.Results {
		changed = append(changed, result.Changed...)
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		for _, e := range w.edits {
			if err := tx.EditFile(w.project.Root, e.path, e.before, e.after); err != nil {
				return err
			}
		}
		return tx.Log(store.Entry{Actor: actor, Kind: w.kind, Summary: "edited " + strings.Join(changed, ", ")})
	})
}

// missingSkills finds the skills that a next step could name and the host would not have.
func (w *Work) missingSkills() (issues []fault.Issue) {
	for _, e := range w.edits {
		if e.before == nil && path.Base(e.path) == "SKILL.md" {
			issues = append(issues, fault.Issue{Code: "SKILL_MISSING", Path: e.path, Message: "the skill " + path.Base(path.Dir(e.path)) + " is not installed",
				Remediation: "Run `comet update`. Until then, do not go on with a step that needs it.", Argv: []string{"comet", "update"}})
		}
	}
	return issues
}

// Examine says which hosts are installed, and what is wrong with them.
func Examine(p *project.Project) (detail string, issues []fault.Issue) {
	issues = []fault.Issue{}
	names := Installed(p)
	for _, name := range names {
		w, err := Install(p, []string{name})
		if err != nil {
			issues = append(issues, fault.AsIssue(err))
			continue
		}
		result := w.Results[0]
		for _, changed := range result.Changed {
			issue := fault.Issue{Code: "HOST_OUTDATED", Path: changed, Message: "it lacks part of what comet needs in " + result.Title,
				Remediation: "Run `comet update`.", Argv: []string{"comet", "update"}}
			if path.Base(changed) == "skills" {
				issue.Warning, issue.Message = true, "the skills are not those of this comet"
			}
			issues = append(issues, issue)
		}
		issues = slices.Concat(issues, w.missingSkills(), result.Issues)
	}
	if len(names) == 0 {
		return "none (add one with `comet init --host claude|codex|cursor`)", issues
	}
	return text.Some(names, len(names)), issues
}
