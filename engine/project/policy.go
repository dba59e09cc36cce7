package project

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

// Policy is .comet/check-policy.json, which narrows the inputs of checks.
type Policy struct {
	// Issues are warnings about what the file says and comet does not act on.
	Issues []fault.Issue
	file   policyFile
	rules  []policyRule
}

// Rule says what a command depends on.
type Rule struct {
	Files []Pattern // none means every file
	Env   []string
}

// policyFile holds one rule in version 1, and a list in version 2. Its JSON is part of every pass's digest.
type policyFile struct {
	Version int `json:"version"`
	writtenRule
	Commands []writtenRule `json:"commands"`
}

type writtenRule struct {
	Argv  []string `json:"argv"`
	Cwd   string   `json:"cwd"`
	Files []string `json:"files"`
	Env   []string `json:"env"`
	// Only rpamis/comet acts on these: here a commit or a tick never voids evidence.
	Git            string `json:"git"`
	TaskCheckboxes string `json:"taskCheckboxes"`
}

// policyRule applies to one command, or to all if that has no words.
type policyRule struct {
	Rule
	command Command
	line    int
}

func (r policyRule) appliesTo(command Command) bool {
	return len(r.command.Argv) == 0 || slices.Equal(r.command.Argv, command.Argv) && r.command.Cwd == command.Cwd
}

// RuleFor returns the first rule that applies to a command, with the files that the command itself lists.
func (p *Policy) RuleFor(command Command) Rule {
	var rule Rule
	if i := slices.IndexFunc(p.rules, func(r policyRule) bool { return r.appliesTo(command) }); i >= 0 {
		rule = p.rules[i].Rule
	}
	rule.Files = slices.Concat(rule.Files, command.Files)
	return rule
}

// Digest identifies what the policy says, however it is laid out.
func (p *Policy) Digest() string { return text.Hash(text.Encode(p.file)) }

// Policy reads the check policy. A project without the file has an empty one.
func (p *Project) Policy() (*Policy, error) {
	raw, err := p.Setting(PolicyPath)
	if err != nil {
		return nil, err
	}
	if raw == nil {
		return &Policy{}, nil
	}
	r := &policyReader{warnings: warnings{path: PolicyPath}, project: p}
	if err := r.read(raw); err != nil {
		return nil, err
	}
	if err := r.warnOfUnusedRules(); err != nil {
		return nil, err
	}
	r.policy.Issues = r.sorted()
	return &r.policy, nil
}

type policyReader struct {
	warnings
	project *Project
	policy  Policy
	// lines gives the line of each value by its place, such as /commands/0/files/1.
	lines map[string]int
}

const policyExample = `{"version":2,"commands":[{"argv":["go","test","./..."],"files":["**/*.go"],"env":[]}]}`

// policyDepth is that of the deepest place, /commands/0/files/0.
const policyDepth = 4

func ruleKeys() []string { return []string{"argv", "cwd", "files", "env", "git", "taskCheckboxes"} }

func (r *policyReader) read(raw []byte) error {
	if err := r.readKeys(raw); err != nil {
		return err
	}
	file := &r.policy.file
	if err := text.JSON(PolicyPath, raw, file); err != nil {
		return err
	}
	switch file.Version {
	case 1:
		r.warnIfPresent("commands", `Set "version" to 2.`)
		file.Commands = []writtenRule{file.writtenRule}
		return r.addRule("", file.writtenRule)
	case 2:
		for _, name := range []string{"argv", "cwd", "files", "env"} {
			r.warnIfPresent(name, `Move it into an entry of "commands".`)
		}
		for i, rule := range file.Commands {
			if err := r.addRule(fmt.Sprintf("/commands/%d", i), rule); err != nil {
				return err
			}
		}
		return nil
	}
	return fault.New("CONFIG_INVALID", "version must be 1 or 2").At(PolicyPath, r.lines["/version"]).
		Hint("Write it as %s.", policyExample)
}

// readKeys notes where each value stands, refuses an unknown key, and warns of a repeated one.
func (r *policyReader) readKeys(raw []byte) error {
	r.lines = map[string]int{}
	for place := range text.JSONPlaces(raw, policyDepth) {
		known := ruleKeys()
		if len(place.Path) == 1 {
			known = append(known, "version", "commands")
		}
		name := ""
		if place.IsKey {
			name = place.Path[len(place.Path)-1]
		}
		isKnown := slices.ContainsFunc(known, func(key string) bool { return strings.EqualFold(key, name) })
		if place.IsKey && !isKnown {
			meant := nearest(name, known)
			return fault.New("INVALID_JSON", "the key %s is unknown; the nearest is %s", quote(name), meant).
				At(PolicyPath, place.Line).Hint("Write it as %s.", policyExample)
		}
		at := strings.ToLower("/" + strings.Join(place.Path, "/"))
		if line, twice := r.lines[at]; twice && place.IsKey {
			r.ignored(place.Line, fmt.Sprintf("the key %s replaces the one on line %d", quote(name), line),
				"Join the two into one.")
		}
		r.lines[at] = place.Line
	}
	return nil
}

func (r *policyReader) warnIfPresent(name, remedy string) {
	if line, present := r.lines["/"+name]; present {
		r.ignored(line, fmt.Sprintf("%q has no effect here in version %d", name, r.policy.file.Version), remedy)
	}
}

// addRule also cleans the written patterns in place, since the digest is of the clean ones.
func (r *policyReader) addRule(at string, written writtenRule) error {
	rule := policyRule{
		Rule:    Rule{Env: written.Env},
		command: Command{Argv: written.Argv, Cwd: path.Clean(written.Cwd)},
		line:    cmp.Or(r.lines[at+"/argv"], r.lines[at], 1),
	}
	for i, glob := range written.Files {
		pattern, err := r.project.pattern(glob, PolicyPath, r.lines[fmt.Sprintf("%s/files/%d", at, i)])
		if err != nil {
			return err
		}
		written.Files[i] = pattern.Glob
		rule.Files = append(rule.Files, pattern)
	}
	for i, name := range written.Env {
		if name == "" || strings.ContainsAny(name, "$=*% ,") {
			r.ignored(r.lines[fmt.Sprintf("%s/env/%d", at, i)], quote(name)+" is not the name of a variable",
				`List each name by itself, as in "GOFLAGS".`)
		}
	}
	if len(written.Argv) == 0 && rule.command.Cwd != "." {
		r.ignored(r.lines[at+"/cwd"], `"cwd" has no effect without "argv": the rule applies to every command`,
			`Add the command's "argv".`)
	}
	r.policy.rules = append(r.policy.rules, rule)
	return nil
}

func (r *policyReader) warnOfUnusedRules() error {
	config, err := r.project.Config()
	if err != nil {
		return err
	}
	pinned := slices.Concat(config.Checks.Build, config.Checks.Verify)
	firstLine := map[string]int{} // of each command that has a rule
	everyCommand := Command{Cwd: "."}.String()
	for _, rule := range r.policy.rules {
		command := everyCommand
		if len(rule.command.Argv) > 0 {
			command = rule.command.String()
		}
		if earlier := cmp.Or(firstLine[command], firstLine[everyCommand]); earlier != 0 {
			r.ignored(rule.line, fmt.Sprintf("the rule has no effect: the one on line %d applies first", earlier),
				`Keep one rule for each command, and put a rule without "argv" last.`)
			continue
		}
		firstLine[command] = rule.line
		// Without pins, commands are given by hand, and any rule may meet its own.
		if len(pinned) > 0 && !r.full() && !slices.ContainsFunc(pinned, rule.appliesTo) {
			r.warnUnpinned(rule, pinned)
		}
	}
	return nil
}

func (r *policyReader) warnUnpinned(rule policyRule, pinned Commands) {
	written := text.Clip(rule.command.String(), 120)
	away := func(pin Command) int {
		return distance(strings.Join(rule.command.Argv, ""), strings.Join(pin.Argv, ""))
	}
	pin := slices.MinFunc(pinned, func(a, b Command) int { return cmp.Compare(away(a), away(b)) })
	r.ignored(rule.line, fmt.Sprintf("the rule for `%s` matches no pin; the nearest is `%s`", written, pin),
		fmt.Sprintf(`Write "argv": %s, "cwd": %s, or delete the rule.`, text.Encode(pin.Argv), text.Encode(pin.Cwd)))
}
