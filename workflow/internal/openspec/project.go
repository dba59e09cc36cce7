// Package openspec reads the settings that a project keeps for OpenSpec: its config.yaml and its schemas.
package openspec

import (
	"cmp"
	"path"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/specs"
)

// Project is one worktree as OpenSpec sees it.
type Project struct {
	layout *layout.Layout
	// configPath is "" without a configuration.
	configPath string
	config     config
	// Issues warn of a configuration that cannot be read. OpenSpec goes on without it, and so does comet.
	Issues []fault.Issue
}

type config struct {
	Schema  string              `yaml:"schema"`
	Context string              `yaml:"context"`
	Rules   map[string][]string `yaml:"rules"`
}

// Open reads the configuration.
func Open(l *layout.Layout) *Project {
	p := &Project{layout: l}
	for _, name := range []string{"config.yaml", "config.yml"} {
		if !l.Root.Exists(p.file(name)) {
			continue
		}
		p.configPath = p.file(name)
		if err := readYAML(l.Root, p.configPath, &p.config); err != nil {
			p.Issues = []fault.Issue{fault.AsWarning(err)}
		}
		break
	}
	return p
}

func (p *Project) file(name string) string { return path.Join(p.layout.Config.SpecRoot(), name) }

func readYAML(root files.Dir, name string, into any) error {
	raw, err := root.Read(name, files.MaxSettings)
	if err != nil {
		return err
	}
	return text.YAML(name, raw, into)
}

// InUse reports whether OpenSpec has set the project up, or has opened a change in it.
func (p *Project) InUse() bool {
	l := p.layout
	if p.configPath != "" || l.Root.Exists(p.file("project.md")) || l.Root.Exists(p.file("AGENTS.md")) {
		return true
	}
	const enough = 50
	for _, parent := range []string{l.ChangesRoot(), l.ArchiveRoot()} {
		entries, _ := l.Root.List(parent) // a folder that cannot be listed shows no sign
		for _, entry := range entries[max(len(entries)-enough, 0):] {
			if l.Root.Exists(path.Join(parent, entry.Name(), specs.OptionsFile)) {
				return true
			}
		}
	}
	return false
}

// DefaultSchema names the schema of a change that names none.
func (p *Project) DefaultSchema() string { return cmp.Or(p.config.Schema, builtIn) }

// Guidance is what the project tells whoever writes a change's documents.
type Guidance struct {
	Path    string `json:"path"`
	Context string `json:"context"`
	// Rules are by artifact, such as proposal or specs.
	Rules map[string][]string `json:"rules"`
}

// Guidance returns the configuration's context and rules, or nil if it has neither.
func (p *Project) Guidance() *Guidance {
	g := &Guidance{Path: p.configPath, Context: strings.TrimSpace(p.config.Context), Rules: map[string][]string{}}
	for artifact, rules := range p.config.Rules {
		if len(rules) > 0 {
			g.Rules[artifact] = rules
		}
	}
	if g.Context == "" && len(g.Rules) == 0 {
		return nil
	}
	return g
}
