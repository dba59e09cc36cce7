// Package hosts puts comet's hooks, MCP entry and skills into the project files
// of an agent's host, beside whatever the user keeps there. Package engine/host
// says which files those are.
package hosts

import (
	_ "embed"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/project"
)

// setting is comet's part of one file. Both methods take the file's text, which
// is empty for a missing file, and return it as it is if there is nothing to do.
type setting interface {
	path() string
	add(content string) (string, error)
	// remove returns "" if nothing of the user's is left.
	remove(content string) (string, error)
}

// settingsOf chooses the editor for each of a host's files.
func settingsOf(p *project.Project, h host.Description) []setting {
	settings := []setting{hooksOf(h)}
	switch h.RuleFile.Format {
	case host.JSONRules:
		settings = append(settings, jsonRules{h.RuleFile})
	case host.LineRules:
		settings = append(settings, ownFile{h.RuleFile.Path, "#", strings.Join(h.RuleFile.Rules(), "\n") + "\n"})
	}
	switch h.ServerFile.Format {
	case host.JSONServers:
		settings = append(settings, jsonServers{h.ServerFile})
	case host.TOMLServers:
		settings = append(settings, tomlServers{h.ServerFile}, releasedRoots{h.ServerFile.Path, databaseFolder(p)})
	}
	return settings
}

//go:embed opencode.js
var plugin string

func hooksOf(h host.Description) setting {
	if h.HookFile.Format == host.PluginHooks {
		return ownFile{h.HookFile.Path, "//", strings.Replace(plugin, "NOT_INSTALLED", notInstalled, 1)}
	}
	return hookFile{h.HookFile, h.Name, h.Reply}
}

// described returns the named hosts, each once, in comet's own order.
func described(names []string) []host.Description {
	return slices.DeleteFunc(host.All(), func(h host.Description) bool { return !slices.Contains(names, h.Name) })
}

// Installed names the hosts whose files mention a comet hook or server.
func Installed(p *project.Project) (names []string) {
	for _, h := range host.All() {
		if slices.ContainsFunc(settingsOf(p, h), func(s setting) bool { return holdsComet(p, s) }) {
			names = append(names, h.Name)
		}
	}
	return names
}

// Seen returns the hosts that the project is used with, and that do not have comet.
func Seen(p *project.Project) (names []string) {
	installed := Installed(p)
	for _, h := range host.All() {
		if !slices.Contains(installed, h.Name) && slices.ContainsFunc(h.Signs, p.Root.Exists) {
			names = append(names, h.Name)
		}
	}
	return names
}

func holdsComet(p *project.Project, s setting) bool {
	if _, mayBeTheUsers := s.(jsonRules); mayBeTheUsers {
		return false
	}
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

// read returns a file under its real path, so that hosts whose folders are
// linked share one edit and the link survives a removal. A missing file is empty.
func read(p *project.Project, name string) (*files.File, error) {
	resolved, inside := p.Root.Rel(realPath(p, name))
	if !inside {
		return nil, fault.New("INVALID_PATH", "the path leads outside the project").At(name, 0).
			Hint("Replace the symbolic link with the real file or folder.")
	}
	file, err := p.Root.ReadText(resolved, files.MaxSettings)
	if err != nil {
		return nil, err
	}
	if file == nil {
		return &files.File{Path: resolved}, nil
	}
	return file, nil
}

func realPath(p *project.Project, name string) string { return project.Resolve(p.Root.Abs(name)) }
