package hosts

import (
	"path"
	"slices"
	"strings"

	"comet/engine/host"
	"comet/engine/shell"
)

// hookFile edits a host's list of hooks. comet's have no matcher, so they also see tools that a host adds later.
type hookFile struct {
	host.HookFile
	hostName string
}

type handler struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

type handlerGroup struct {
	Hooks []handler `json:"hooks"`
}

func (f hookFile) path() string { return f.Path }

func (f hookFile) arguments(hook host.Hook) []string {
	return []string{"hook", string(hook.Event), "--platform", f.hostName}
}

func (f hookFile) entry(hook host.Hook) any {
	h := handler{Command: "comet " + strings.Join(f.arguments(hook), " "), Timeout: hook.Timeout}
	if f.Format == host.FlatHooks {
		return h
	}
	h.Type = "command"
	return handlerGroup{[]handler{h}}
}

// add leaves a right handler as it is, so the user may give it a full path, a matcher or another timeout.
func (f hookFile) add(content string) (string, error) {
	j, err := parseJSON(f.Path, content)
	if err != nil {
		return "", err
	}
	present := f.sweep(j, f.Hooks)
	if _, versioned := j.find(j.root(), "version"); f.Format == host.FlatHooks && !versioned {
		j.add(j.root(), "version", 1)
	}
	for _, hook := range f.Hooks {
		if slices.Contains(present, hook) {
			continue
		}
		list, err := j.ensure(array, "hooks", hook.Key)
		if err != nil {
			return "", err
		}
		j.add(list, "", f.entry(hook))
	}
	return j.content, nil
}

func (f hookFile) remove(content string) (string, error) {
	j, err := parseJSON(f.Path, content)
	if err != nil {
		return "", err
	}
	if len(cometHandlers(j)) == 0 {
		return content, nil
	}
	f.sweep(j, nil)
	if f.Format == host.FlatHooks {
		return j.remains("version"), nil
	}
	return j.remains(), nil
}

// sweep cuts out comet's handlers, except one right one for each wanted hook. It returns the hooks that have theirs.
func (f hookFile) sweep(j *jsonText, wanted []host.Hook) (present []host.Hook) {
	for _, found := range cometHandlers(j) {
		i := slices.IndexFunc(wanted, func(hook host.Hook) bool {
			return hook.Key == found.key && slices.Equal(f.arguments(hook), found.arguments)
		})
		if i < 0 || slices.Contains(present, wanted[i]) {
			j.cut(found.path...)
			return f.sweep(j, wanted) // the cut has moved the others
		}
		present = append(present, wanted[i])
	}
	return present
}

// cometHandler is a handler that runs `comet hook`.
type cometHandler struct {
	key       string
	arguments []string
	// path leads from the root to what must be cut to remove it.
	path []node
}

func cometHandlers(j *jsonText) (found []cometHandler) {
	hooks, ok := j.find(j.root(), "hooks")
	if !ok {
		return nil
	}
	for _, list := range j.children(hooks) {
		consider := func(candidate node, belowList ...node) {
			var h handler
			j.decode(candidate, &h)
			if argv, _ := shell.Split(h.Command); runsComet(argv, "hook") {
				path := append([]node{j.root(), hooks, list}, belowList...)
				found = append(found, cometHandler{key: list.key, arguments: argv[1:], path: path})
			}
		}
		for _, entry := range j.children(list) {
			group, grouped := j.find(entry, "hooks")
			switch {
			case !grouped:
				consider(entry, entry)
			case len(j.children(group)) == 1: // the group goes with its only handler
				consider(j.children(group)[0], entry)
			default:
				for _, inner := range j.children(group) {
					consider(inner, entry, group, inner)
				}
			}
		}
	}
	return found
}

// runsComet reports whether argv runs this command of comet's, by any path and on any system.
func runsComet(argv []string, command string) bool {
	if len(argv) < 2 || argv[1] != command {
		return false
	}
	program := path.Base(strings.ReplaceAll(argv[0], `\`, "/"))
	return program == "comet" || program == "comet.exe"
}
