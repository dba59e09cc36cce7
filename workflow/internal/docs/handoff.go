package docs

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/tasks"
)

const excerptLines = 80

// Handoff is what Design passes to Build: the artifacts, and a hash that shows when they change.
type Handoff struct {
	Change  string   `json:"change"`
	Phase   string   `json:"phase"`
	Hash    string   `json:"context_hash"`
	Sources []Source `json:"files"`
}

// Source is one artifact in a Handoff.
type Source struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`

	content string
}

// GatherHandoff gathers the artifacts in dir. Ticks and line endings do not count.
func GatherHandoff(root files.Dir, dir, change, proposalFile, tasksFile string) (*Handoff, error) {
	names := []string{proposalFile, Design, tasksFile, specs.OptionsFile}
	capabilities, err := specs.Capabilities(root, path.Join(dir, "specs"))
	if err != nil {
		return nil, err
	}
	for _, capability := range capabilities {
		names = append(names, path.Join("specs", capability, "spec.md"))
	}
	h := &Handoff{Change: change, Phase: "design"}
	var lines []string
	for _, name := range names {
		file, err := root.ReadText(path.Join(dir, name), files.MaxDocument)
		if err != nil {
			return nil, err
		}
		if file == nil {
			continue
		}
		content := file.Text
		if name == tasksFile {
			list, err := tasks.Parse(file.Path, content)
			if err != nil {
				return nil, err
			}
			content = tasks.Mark(content, list.Tasks, func(tasks.Task) string { return " " })
		}
		source := Source{Path: file.Path, content: text.LF(string(content))}
		source.SHA256 = text.Hash(source.content)
		h.Sources, lines = append(h.Sources, source), append(lines, "path:"+source.Path, "sha256:"+source.SHA256)
	}
	h.Hash = text.Hash(strings.Join(lines, "\n"))
	return h, nil
}

// HandoffPaths returns where the JSON and the Markdown of a handoff go.
func HandoffPaths(dir, compression string) (jsonPath, markdownPath string) {
	base := dir + "/.comet/handoff/design-context"
	if compression == "beta" {
		base = dir + "/.comet/handoff/spec-context"
	}
	return base + ".json", base + ".md"
}

// Markdown writes the handoff for a reader. Unless full, each source is cut
// short; specsOnly keeps the delta specs whole and only names the rest.
func (h *Handoff) Markdown(full, specsOnly bool) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Handoff: %s\n\n", h.Change)
	out.WriteString("Written by comet from the files below, which remain the authority.\n\n")
	fmt.Fprintf(&out, "Context hash: %s\n", h.Hash)
	for _, source := range h.Sources {
		fmt.Fprintf(&out, "\n## %s\n\nSHA-256: %s\n", source.Path, source.SHA256)
		if specsOnly && !full && path.Base(source.Path) != "spec.md" {
			continue
		}
		lines := strings.Split(strings.TrimRight(source.content, "\n"), "\n")
		if rest := len(lines) - excerptLines; rest > 0 && !full && !specsOnly {
			lines = append(lines[:excerptLines], fmt.Sprintf("[%s more in the file]", text.Count(rest, "line")))
		}
		out.WriteString("\n> " + strings.Join(lines, "\n> ") + "\n")
	}
	return out.String()
}

// HandoffStatus says whether a recorded handoff still matches the artifacts.
type HandoffStatus string

// The statuses of a handoff.
const (
	HandoffMissing HandoffStatus = "missing"
	HandoffStale   HandoffStatus = "stale"
	HandoffReady   HandoffStatus = "ready"
)

// Status says whether the handoff recorded at jsonPath is missing, stale or ready.
func (h *Handoff) Status(root files.Dir, jsonPath, recordedHash string) HandoffStatus {
	if jsonPath == "" {
		return HandoffMissing
	}
	file, _ := root.ReadText(jsonPath, files.MaxDocument)
	if file == nil || !root.Exists(strings.TrimSuffix(jsonPath, ".json")+".md") {
		return HandoffMissing
	}
	var written Handoff
	if json.Unmarshal(file.Text, &written) != nil || written.Hash != h.Hash || recordedHash != h.Hash {
		return HandoffStale
	}
	return HandoffReady
}
