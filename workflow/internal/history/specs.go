package history

import (
	"context"
	"fmt"
	"path"
	"strings"

	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/specs"
)

// SpecPart is a requirement of a main spec, or the text above its requirements.
type SpecPart struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Requirement is "" for the text above them.
	Requirement text.Opt `json:"requirement"`
	// Text is how it begins.
	Text string `json:"text"`
}

// UpdateSpecs indexes the main specs that have changed, committed or not.
func (x *Index) UpdateSpecs(ctx context.Context) error {
	outdated, err := store.View(ctx, x.DB, specStamps)
	if err != nil {
		return err
	}
	capabilities, _ := specs.Capabilities(x.Layout.Root, x.Layout.SpecsRoot()) // `spec validate` names the fault
	changed := map[string]*specs.Spec{}
	stamps := map[string]string{}
	for _, capability := range capabilities {
		file := path.Join(x.Layout.SpecsRoot(), capability, "spec.md")
		info := x.Layout.Root.Stat(file)
		if info == nil {
			continue
		}
		if stamps[file] = fmt.Sprint(info.Size(), info.ModTime().UnixNano()); stamps[file] == outdated[file] {
			delete(outdated, file)
		} else if spec, err := specs.Read(x.Layout.Root, x.Layout.SpecsRoot(), capability); err == nil {
			changed[file], outdated[file] = spec, "" // even a new one, which another process may index meanwhile
		}
	}
	if len(outdated) == 0 {
		return nil
	}
	return x.DB.Write(ctx, func(tx *store.Tx) error {
		for file := range outdated {
			if err := deleteSpec(tx, file); err != nil {
				return err
			}
		}
		for file, spec := range changed {
			if err := insertSpec(tx, spec, stamps[file]); err != nil {
				return err
			}
		}
		return nil
	})
}

func specStamps(tx *store.Tx) (map[string]string, error) {
	type stamped struct{ Path, Stamp string }
	stamps := map[string]string{}
	err := store.Each(tx, func(s *stamped) error {
		stamps[s.Path] = s.Stamp
		return nil
	}, "SELECT path, stamp FROM history_specs WHERE requirement = ''")
	return stamps, err
}

func deleteSpec(tx *store.Tx, file string) error {
	const words = "DELETE FROM history_words WHERE rowid IN (SELECT -id FROM history_specs WHERE path = ?)"
	if err := tx.Exec(words, file); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM history_specs WHERE path = ?", file)
}

// insertSpec cuts a spec at each requirement, so that every line of it is in some part.
func insertSpec(tx *store.Tx, spec *specs.Spec, stamp string) error {
	lines := strings.Split(text.LF(spec.Content), "\n")
	parts := []SpecPart{{Line: 1, Text: spec.Purpose}}
	for _, requirement := range spec.Requirements {
		_, body, _ := strings.Cut(requirement.Text, "\n")
		statement, _, _ := strings.Cut(body, "\n#")
		name := text.Opt(requirement.Name)
		parts = append(parts, SpecPart{Line: requirement.Line, Requirement: name, Text: statement})
	}
	for i, part := range parts {
		end := len(lines)
		if i+1 < len(parts) {
			end = parts[i+1].Line - 1
		}
		var id int64
		_, err := tx.Get(&id, "INSERT INTO history_specs VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id",
			spec.Path, stamp, part.Line, part.Requirement, text.Clip(text.OneLine(part.Text), summaryLength))
		if err != nil {
			return err
		}
		title := spec.Capability + " " + string(part.Requirement)
		if err := insertWords(tx, -id, title, strings.Join(lines[part.Line-1:end], "\n")); err != nil {
			return err
		}
	}
	return nil
}

// SearchSpecs returns the parts of the main specs that have every one of some words, best first.
func SearchSpecs(tx *store.Tx, words Words) ([]SpecPart, error) {
	const query = `SELECT path, line, requirement, text FROM history_words w JOIN history_specs ON id = -w.rowid
		WHERE history_words MATCH ? AND w.rowid < 0 ORDER BY bm25(history_words, 5, 1), path, line`
	return store.All[SpecPart](tx, query, text.Match(words))
}
