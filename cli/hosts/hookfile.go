package hosts

import (
	"slices"
	"strings"

	"comet/engine/host"
	"comet/engine/shell"
	"comet/engine/system"
	"comet/engine/text"
)

// hookFile edits a host's list of hooks. comet's have no matcher, so they also see tools that a host adds later.
type hookFile struct {
	host.HookFile
	hostName string
	reply    func(host.Event, host.Answer) any
}

// notInstalled must need no quoting in a shell.
const notInstalled = "This project uses comet, which is missing here or too old, so its hooks are off. To get it, " +
	"unpack a release of comet into a folder on PATH, or run go install ./cmd/comet in its source."

// fallbackOperator separates comet's command from what answers in its place.
const fallbackOperator = " || "

func (f hookFile) path() string { return f.Path }

func (f hookFile) arguments(hook host.Hook) []string {
	return []string{"hook", string(hook.Event), "--platform", f.hostName}
}

func (f hookFile) bareCommand(hook host.Hook) string {
	return "comet " + strings.Join(f.arguments(hook), " ")
}

// command keeps a host usable without comet. Some hosts deny a tool whose hook fails, and all complain of it.
func (f hookFile) command(hook host.Hook) string {
	if !f.Fallback {
		return f.bareCommand(hook)
	}
	reply := "{}"
	if hook.Event == host.SessionStart {
		reply = text.Encode(f.reply(hook.Event, host.Answer{Notice: notInstalled, Context: notInstalled}))
	}
	return f.bareCommand(hook) + fallbackOperator + "echo '" + reply + "'"
}

func (f hookFile) entry(hook host.Hook) any {
	handler := map[string]any{"command": f.command(hook), "timeout": hook.Timeout}
	if f.WindowsKey != "" {
		handler[f.WindowsKey] = f.bareCommand(hook)
	}
	if f.Format == host.FlatHooks {
		return handler
	}
	handler["type"] = "command"
	return map[string]any{"hooks": []any{handler}}
}

// addFallbacks brings the commands that the first release wrote up to date, and keeps the rest of each handler.
func (f hookFile) addFallbacks(j *jsonText) {
	for _, found := range slices.Backward(cometHandlers(j)) { // an edit moves what follows it
		isBare := func(hook host.Hook) bool { return f.bareCommand(hook) == found.command }
		i := slices.IndexFunc(f.Hooks, isBare)
		if i < 0 || !f.Fallback {
			continue
		}
		command, _ := j.find(found.handler, "command")
		if _, has := j.find(found.handler, f.WindowsKey); !has && f.WindowsKey != "" {
			j.add(found.handler, f.WindowsKey, found.command)
		}
		j.splice(command.start, command.end, text.Encode(f.command(f.Hooks[i])))
	}
}

// add leaves a right handler as it is, so the user may give it a full path, a matcher or another timeout.
func (f hookFile) add(content string) (string, error) {
	j, err := parseJSON(f.Path, content)
	if err != nil {
		return "", err
	}
	present := f.sweep(j, f.Hooks)
	f.addFallbacks(j)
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
	key, command string
	handler      node
	arguments    []string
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
			h := cometHandler{key: list.key, handler: candidate}
			if command, has := j.find(candidate, "command"); has {
				j.decode(command, &h.command)
			}
			if h.arguments = hookArguments(h.command); h.arguments != nil {
				h.path = append([]node{j.root(), hooks, list}, belowList...)
				found = append(found, h)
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

// hookArguments returns comet's arguments in a command that runs `comet hook`, or nil.
func hookArguments(command string) []string {
	command, _, _ = strings.Cut(command, fallbackOperator)
	// The file is shared, so its command may have been tuned on any system. PowerShell starts a quoted path with "&".
	for _, writtenOn := range []system.System{system.Linux, system.Windows} {
		if argv, _ := shell.SplitWritten(writtenOn, strings.TrimPrefix(command, "& ")); runsComet(argv, "hook") {
			return argv[1:]
		}
	}
	return nil
}

// runsComet reports whether argv runs this command of comet's, by any path and on any system.
func runsComet(argv []string, command string) bool {
	return len(argv) >= 2 && argv[1] == command && system.Windows.Program(argv[0]) == "comet"
}
