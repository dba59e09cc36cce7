package hosts

import (
	"context"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/store"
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
	// kind is that of the journal's record.
	kind      string
	edits     []edit
	userEdits []userEdit
}

type edit struct {
	path          string
	before, after []byte
}

func newWork(p *project.Project, kind string) *Work {
	return &Work{Results: []Result{}, project: p, kind: kind}
}

// editSettings stages a change to each of a host's settings, with one edit for those that share a file.
func (w *Work) editSettings(h host.Description, change func(setting, string) (string, error)) (*Result, error) {
	result := &Result{Host: h.Name, Title: h.Title, Changed: []string{}, Issues: []fault.Issue{}}
	for _, inOneFile := range byFile(settingsOf(w.project, h)) {
		name := inOneFile[0].path()
		file, err := read(w.project, name)
		if err != nil {
			return nil, err
		}
		content := string(file.Text)
		for _, s := range inOneFile {
			if content, err = change(s, content); err != nil {
				return nil, err
			}
		}
		if content != string(file.Text) {
			w.stage(file, content)
			result.Changed = append(result.Changed, name)
		}
	}
	w.editSandbox(h, change, result)
	return result, nil
}

// byFile groups neighbours that have the same path.
func byFile(settings []setting) (groups [][]setting) {
	for i, s := range settings {
		if i == 0 || s.path() != settings[i-1].path() {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], s)
	}
	return groups
}

// stage notes a file's new content. Empty content removes it.
func (w *Work) stage(file *files.File, content string) {
	e := edit{path: file.Path, before: file.Raw}
	if content != "" {
		e.after = file.Edited([]byte(content))
	}
	w.edits = append(w.edits, e)
}

// Apply makes all the edits in the project or none, and then those in the user's own settings.
func (w *Work) Apply(ctx context.Context, db *store.DB, actor store.Actor) error {
	if err := w.applyInProject(ctx, db, actor); err != nil {
		return err
	}
	for _, e := range w.userEdits {
		if err := e.folder.Replace(e.name, e.content); err != nil {
			return err
		}
	}
	return nil
}

func (w *Work) applyInProject(ctx context.Context, db *store.DB, actor store.Actor) error {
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
