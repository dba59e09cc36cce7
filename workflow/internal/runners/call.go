package runners

import (
	"maps"
	"path"
	"slices"
	"strings"

	"comet/engine/system"
)

// A call is one command inside the user's: the command itself, or what a wrapper or a script comes down to.
type call struct {
	runner runner
	// program is the words that name the runner, and args those after them.
	program, args []string
	// dir is the absolute folder in which it runs.
	dir string
	// inScript means that its words are not in the Argv, and so cannot be changed.
	inScript bool
	// open means that words appended to the Argv, after separators, become its last arguments, and that its output is
	// the command's.
	open       bool
	separators []string
	// expands means that the shell will replace some of its words.
	expands bool
	// followed means that other steps of a script come after it.
	followed bool
	// assigned are the variables that a wrapper or a script sets for it.
	assigned map[string]assignment
}

type assignment struct {
	value string
	// index is its place in the Argv, or -1 if it is in a script or the variable is unset.
	index int
}

func (c *call) assign(name, value string, index int) {
	// Calls are copied by value along a script, and must not share later assignments.
	assigned := map[string]assignment{}
	maps.Copy(assigned, c.assigned)
	assigned[name] = assignment{value, index}
	c.assigned = assigned
}

// getenv returns a variable as the call will see it.
func (r *Run) getenv(c *call, name string) string {
	if set, ok := c.assigned[name]; ok {
		return set.value
	}
	return lookup(r.Env, name)
}

func lookup(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// extendEnv adds a value to the end of a variable's list, and reports whether the call will see it.
func (r *Run) extendEnv(c *call, name, separator, value string) bool {
	extended := func(old string) string {
		if old == "" {
			return name + "=" + value
		}
		return name + "=" + old + separator + value
	}
	set, assigned := c.assigned[name]
	if assigned && set.index >= 0 {
		r.Argv[set.index] = extended(lookup(r.Argv[set.index:set.index+1], name))
		return true
	}
	if assigned && !containsAny(set.value, "$"+name, "${"+name) {
		return false
	}
	entry := extended(lookup(r.Env, name))
	r.Env = slices.DeleteFunc(r.Env, func(old string) bool { return strings.HasPrefix(old, name+"=") })
	r.Env = append(r.Env, entry)
	return true
}

// setArgs gives the call other arguments, and reports whether it could. Those in a script can only be added to.
func (r *Run) setArgs(c *call, args []string) bool {
	if !c.inScript {
		argv := slices.Concat(r.Argv[:len(r.Argv)-len(c.args)], args)
		if !fits(argv) {
			return false
		}
		r.Argv, c.args = argv, args
		return true
	}
	if !c.open || len(args) < len(c.args) || !slices.Equal(args[:len(c.args)], c.args) {
		return false
	}
	added := slices.Concat(c.separators, args[len(c.args):])
	if !fits(slices.Concat(r.Argv, added)) {
		return false
	}
	r.Argv = append(r.Argv, added...)
	r.streams.added = append(r.streams.added, added...)
	c.args, c.separators = args, nil
	return true
}

// addArgs appends to the call's arguments, and reports whether it could.
func (r *Run) addArgs(c *call, args ...string) bool {
	return r.setArgs(c, slices.Concat(c.args, args))
}

// fits reports whether a command line is well within the system's limits.
func fits(argv []string) bool {
	room := system.Current.CommandRoom()
	for _, word := range argv {
		room -= len(word) + len(`"" `)
	}
	return room >= 0
}

// programName returns the name of a program without its folder or a Windows suffix.
func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	if suffix := path.Ext(name); isOneOf(strings.ToLower(suffix), ".exe", ".cmd", ".bat") {
		return strings.TrimSuffix(name, suffix)
	}
	return name
}

// hasFlag reports whether one of the flags is among args, alone or as flag=value.
func hasFlag(args []string, flags ...string) bool {
	return countFlag(args, flags...) > 0
}

func countFlag(args []string, flags ...string) int {
	count := 0
	for _, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); slices.Contains(flags, name) {
			count++
		}
	}
	return count
}

// operands returns the indexes of the arguments that are neither flags nor the values of the given flags.
func operands(args []string, valueFlags ...string) []int {
	var indexes []int
	for i := 0; i < len(args); i++ {
		if slices.Contains(valueFlags, args[i]) {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// without returns args less those at the given ascending indexes.
func without(args []string, indexes []int) []string {
	kept := slices.Clone(args)
	for _, i := range slices.Backward(indexes) {
		kept = slices.Delete(kept, i, i+1)
	}
	return kept
}

func isOneOf(word string, choices ...string) bool { return slices.Contains(choices, word) }

// hasWord reports whether one of the words is among args.
func hasWord(args []string, words ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(words, arg) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
