package hosts

import (
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/project"
)

// supersededScripts gives the tool that each hook script belongs to, by a part of its name.
func supersededScripts() [][2]string {
	return [][2]string{
		{"comet-hook-guard.", "the other Comet"},
		{"comet-hook-router.", "the other Comet"},
		{"context_guard_hook.py", "Context Guard"},
	}
}

// Superseded warns of the hooks of Comet and Context Guard, which would run beside comet's own. It looks
// in the project's settings and in the user's, and names each file once.
func Superseded(p *project.Project) []fault.Issue {
	issues := []fault.Issue{}
	home := files.Dir(project.Home(p.Getenv))
	for _, h := range host.All() {
		for _, name := range settingsBeside(p.Root, h.HookFile.Path) {
			issues = append(issues, supersededIn(p.Root, name, name, h)...)
		}
		if home != "" && home != p.Root {
			issues = append(issues, supersededIn(home, h.HookFile.Path, "~/"+h.HookFile.Path, h)...)
		}
	}
	return issues
}

// settingsBeside lists the JSON files in the folder of a host's hooks, such as settings.local.json.
func settingsBeside(root files.Dir, hookFile string) (names []string) {
	entries, _ := root.List(path.Dir(hookFile)) // a folder that cannot be read is for init to report
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".json" {
			names = append(names, path.Join(path.Dir(hookFile), entry.Name()))
		}
	}
	return names
}

func supersededIn(root files.Dir, name, shownAs string, h host.Description) (issues []fault.Issue) {
	file, _ := root.ReadText(name, files.MaxSettings)
	if file == nil {
		return nil
	}
	j, err := parseJSON(name, string(file.Text))
	if err != nil {
		return nil
	}
	hooks, hasHooks := j.find(j.root(), "hooks") // a script may also be named in a permission
	if !hasHooks {
		return nil
	}
	var tools []string
	for _, known := range supersededScripts() {
		script, tool := known[0], known[1]
		at := strings.Index(j.content[hooks.start:hooks.end], script)
		if at < 0 || slices.Contains(tools, tool) {
			continue
		}
		tools = append(tools, tool)
		issues = append(issues, fault.Issue{
			Code: "HOOK_SUPERSEDED", Warning: true,
			Path: shownAs, Line: 1 + strings.Count(j.content[:hooks.start+at], "\n"),
			Message:     "the hooks of " + tool + " would run beside comet's, and judge each edit twice",
			Remediation: "Take them out of this file. `comet init --host " + h.Name + "` installs comet's own.",
		})
	}
	return issues
}
