package hosts

import (
	"os"
	"path/filepath"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/project"
)

// databaseFolder names the folder that a sandbox must open, or "" if it is open already.
func databaseFolder(p *project.Project) string {
	folder := filepath.Dir(p.DBPath)
	if _, inside := p.Root.Rel(folder); inside && p.Repo == nil {
		return ""
	}
	return filepath.ToSlash(folder)
}

// userEdit is new content for a file of the user's own, outside the project.
type userEdit struct {
	folder  files.Dir
	name    string
	content []byte
}

// editSandbox stages a change to the sandbox's folders in the user's own settings, if this user has the host.
// Trouble with that file is only a warning: the project's files do not depend on it.
func (w *Work) editSandbox(h host.Description, change func(setting, string) (string, error), result *Result) {
	folder := databaseFolder(w.project)
	if h.Sandbox == nil || folder == "" {
		return
	}
	home := h.Sandbox.Home(w.project.Getenv)
	if _, err := os.Stat(home); err != nil {
		return
	}
	path := project.Resolve(filepath.Join(home, h.Sandbox.File))
	edit, err := editUserFile(tomlRoot{path, folder}, change)
	if err != nil {
		issue := fault.AsIssue(err)
		issue.Warning = true
		result.Issues = append(result.Issues, issue)
		return
	}
	if edit != nil {
		w.userEdits = append(w.userEdits, *edit)
		result.Changed = append(result.Changed, path)
	}
}

// editUserFile returns nil if there is nothing to do.
func editUserFile(s setting, change func(setting, string) (string, error)) (*userEdit, error) {
	edit := &userEdit{folder: files.Dir(filepath.Dir(s.path())), name: filepath.Base(s.path())}
	file, err := edit.folder.ReadText(edit.name, files.MaxSettings)
	if err != nil {
		return nil, err
	}
	if file == nil {
		file = &files.File{}
	}
	content, err := change(s, string(file.Text))
	if err != nil || content == string(file.Text) {
		return nil, err
	}
	edit.content = file.Edited([]byte(content))
	return edit, nil
}

// hiddenRoots warns where the project lists the sandbox's folders itself, since that list replaces the user's.
func hiddenRoots(p *project.Project, h host.Description) []fault.Issue {
	folder := databaseFolder(p)
	if h.Sandbox == nil || folder == "" {
		return nil
	}
	file, err := read(p, h.ServerFile.Path)
	if err != nil {
		return nil // the edit of that file has reported it
	}
	repaired, _ := releasedRoots{file.Path, folder}.remove(string(file.Text))
	if settings, _ := parseTOML(file.Path, repaired); settings.Sandbox.Roots == nil {
		return nil
	}
	return []fault.Issue{{
		Code:        "HOST_CONFLICT",
		Warning:     true,
		Path:        h.ServerFile.Path,
		Message:     "its " + rootsKey + " replace yours, so checks in the sandbox cannot write the database",
		Remediation: "Move that list to your own settings, or start " + h.Title + " with --add-dir " + folder + ".",
	}}
}
