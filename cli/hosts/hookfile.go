package hosts

import (
	"path"
	"slices"
	"strings"

	"comet/engine/shell"
)

// hookFile is a host's list of hooks. comet's have no matcher, so they also see tools that a host adds later.
type hookFile struct {
	file, platform string
	events         []event
	// flat is Cursor's shape: a version, and handlers with no matcher group around them.
	flat bool
}

type handler struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

type handlerGroup struct {
	Hooks []handler `json:"hooks"`
}

func (f hookFile) path() string { return f.file }

func (f hookFile) arguments(e event) []string {
	return []string{"hook", e.name, "--platform", f.platform}
}

func (f hookFile) entry(e event) any {
	h := handler{Command: "comet " + strings.Join(f.arguments(e), " "), Timeout: 30}
	if e.name == "session-end" || e.name == "interrupt" {
		h.Timeout = 3 // the most that Codex allows them
	}
	if f.flat {
		return h
	}
	h.Type = "command"
	return handlerGroup{[]handler{h}}
}

// add leaves a right handler as it is, so the user may give it a full path, a matcher or another timeout.
func (f hookFile) add(content string) (string, error) {
	j, err := parseJSON(f.file, content)
	if err != nil {
		return "", err
	}
	present := f.sweep(j, f.events)
	if _, versioned := j.find(j.root(), "version"); f.flat && !versioned {
		j.add(j.root(), "version", 1)
	}
	for _, e := range f.events {
		if slices.Contains(present, e) {
			continue
		}
		list, err := j.ensure('[', "hooks", e.key)
		if err != nil {
			return "", err
		}
		j.add(list, "", f.entry(e))
	}
	return j.content, nil
}

func (f hookFile) remove(content string) (string, error) {
	j, err := parseJSON(f.file, content)
	if err != nil || len(f.installed(j)) == 0 {
		return content, err
	}
	f.sweep(j, nil)
	if f.flat {
		return j.remains("version"), nil
	}
	return j.remains(), nil
}

// sweep cuts out comet's handlers, except one right one for each wanted event. It returns the events that have theirs.
func (f hookFile) sweep(j *jsonText, wanted []event) (present []event) {
	for _, h := range f.installed(j) {
		i := slices.IndexFunc(wanted, func(e event) bool { return e.key == h.key && slices.Equal(f.arguments(e), h.arguments) })
		if i < 0 || slices.Contains(present, wanted[i]) {
			j.cut(h.path...)
			return f.sweep(j, wanted)
		}
		present = append(present, wanted[i])
	}
	return present
}

type installedHandler struct {
	key       string
	arguments []string
	path      []node
}

// installed finds the handlers that run `comet hook`.
func (f hookFile) installed(j *jsonText) (found []installedHandler) {
	hooks, ok := j.find(j.root(), "hooks")
	if !ok {
		return nil
	}
	note := func(candidate node, path ...node) {
		var h handler
		j.decode(candidate, &h)
		if words, _ := shell.Split(h.Command); runsComet(words, "hook") {
			found = append(found, installedHandler{path[2].key, words[1:], path})
		}
	}
	for _, list := range j.children(hooks) {
		for _, entry := range j.children(list) {
			group, grouped := j.find(entry, "hooks")
			switch {
			case !grouped:
				note(entry, j.root(), hooks, list, entry)
			case len(j.children(group)) == 1: // the group goes with its only handler
				note(j.children(group)[0], j.root(), hooks, list, entry)
			default:
				for _, inner := range j.children(group) {
					note(inner, j.root(), hooks, list, entry, group, inner)
				}
			}
		}
	}
	return found
}

func runsComet(argv []string, command string) bool {
	return len(argv) > 1 && argv[1] == command && strings.TrimSuffix(path.Base(strings.ReplaceAll(argv[0], `\`, "/")), ".exe") == "comet"
}
