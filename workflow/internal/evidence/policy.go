package evidence

import (
	"cmp"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/text"
)

// policy is .comet/check-policy.json: one rule in version 1, a list in version 2.
type policy struct {
	Version int `json:"version"`
	rule
	Commands []rule `json:"commands"`
}

// rule narrows the inputs of one command, or of all if it names none.
type rule struct {
	Argv  []string `json:"argv"`
	Cwd   string   `json:"cwd"`
	Files []string `json:"files"`
	Env   []string `json:"env"`
	// Accepted from older files and ignored: a commit or a tick never voids evidence.
	Git            string `json:"git"`
	TaskCheckboxes string `json:"taskCheckboxes"`
}

func loadPolicy(p *project.Project) (*policy, error) {
	loaded := &policy{}
	raw, err := p.Setting(project.PolicyPath)
	if raw == nil || err != nil {
		return loaded, err
	}
	if err := text.JSON(project.PolicyPath, raw, loaded); err != nil {
		return nil, err
	}
	invalid := func(format string, args ...any) error {
		return fault.New("CONFIG_INVALID", format, args...).At(project.PolicyPath, 0).
			Hint(`Write it as {"version":2,"commands":[{"argv":["go","test","./..."],"files":["**/*.go"],"env":[]}]}.`)
	}
	if loaded.Version == 1 {
		loaded.Commands = []rule{loaded.rule}
	} else if loaded.Version != 2 {
		return nil, invalid("version must be 1 or 2")
	}
	for _, r := range loaded.Commands {
		for i, pattern := range r.Files {
			if r.Files[i], err = files.Clean(pattern); err != nil || !doublestar.ValidatePattern(r.Files[i]) {
				return nil, invalid("%q is not a path or pattern inside the project", pattern)
			}
		}
	}
	return loaded, nil
}

func (p *policy) ruleFor(command project.Command) rule {
	for _, r := range p.Commands {
		if len(r.Argv) == 0 || slices.Equal(r.Argv, command.Argv) && path.Clean(cmp.Or(r.Cwd, ".")) == command.Cwd {
			return r
		}
	}
	return rule{}
}

func (r rule) covers(name string) bool {
	return len(r.Files) == 0 || slices.ContainsFunc(r.Files, func(pattern string) bool {
		return files.Within(name, pattern) || doublestar.MatchUnvalidated(pattern, name)
	})
}

// CheckPolicy returns what is wrong with the check policy, if anything.
func (r *Reader) CheckPolicy() error {
	_, err := loadPolicy(r.Project)
	return err
}
