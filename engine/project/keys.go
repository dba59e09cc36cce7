package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"comet/engine/fault"
)

// key is one setting of .comet/config.yaml.
type key struct {
	name string // with its sections, as in checks.build
	// read stores the value, or the default if there is none. It is nil for a key that only rpamis/comet acts on.
	read func(value) error
	// shared marks a key that rpamis/comet has too, and so may stand in ~/.comet/config.yaml.
	shared bool
	// variable overrides the files. A key that has one may also be supplied by ~/.comet/config.yaml.
	variable string
	// mistaken lists other words that people use for it.
	mistaken []string
}

// keys lists every setting, with the field that it fills. They are read in this order.
func (p *Project) keys(c *Config) []key {
	classic := &c.Classic
	var parallel bool
	return []key{
		{name: "checks.parallel", read: flag(&parallel)},
		{name: "checks.verify", read: pins(&c.Checks.Verify, &parallel),
			mistaken: []string{"test", "tests", "verify_command"}},
		{name: "checks.build", read: pins(&c.Checks.Build, &parallel),
			mistaken: []string{"lint", "compile", "build_command"}},
		{name: "proof", read: choice(&c.Proof, ProofWarn, ProofOff, ProofEnforce, ProofStrict)},
		{name: "tests", read: patterns(&c.Tests)},
		{name: "guard", read: choice(&c.Guard, GuardEnforce, GuardWarn, GuardOff)},
		{name: "approval", read: choice(&c.Approval, ApprovalAttested, ApprovalHost, ApprovalWorkbench)},
		{name: "map.work_items", read: choice(&c.Map.WorkItems, WorkItemsPrivate, WorkItemsShared)},
		{name: "ci.require_change", read: flag(new(bool))}, // package ci reads it, at both ends of a range
		{name: "classic.documents", read: choice(&c.Documents.Mode, DocumentsSeparate, DocumentsCompact)},
		{name: "classic.build_mode",
			read: choice(&c.Documents.BuildMode, "executing-plans", "subagent-driven-development", "autonomous")},
		{name: "classic.tdd_mode", read: choice(&c.Documents.TDDMode, "tdd", "direct")},

		{name: "schema", shared: true, read: word(&c.Schema)},
		{name: "workflows", shared: true, read: workflows(&c.Workflows)},
		{name: "ambient_resume", shared: true, read: optionalFlag(&c.AmbientResume)},
		{name: "hook.allow_paths", shared: true, read: allowedPaths(&c.Hook.AllowPaths)},
		{name: "classic.artifact_layout", shared: true, read: p.layout(&classic.ArtifactLayout)},
		{name: "classic.language", shared: true, variable: "COMET_LANGUAGE",
			read: choice(&classic.Language, "en", "zh-CN")},
		{name: "classic.context_compression", shared: true, variable: "COMET_CONTEXT_COMPRESSION",
			read: choice(&classic.ContextCompression, "off", "beta")},
		{name: "classic.review_mode", shared: true, variable: "COMET_REVIEW_MODE",
			read: choice(&classic.ReviewMode, "standard", "off", "thorough")},
		{name: "classic.auto_transition", shared: true, variable: "COMET_AUTO_TRANSITION",
			read: choice(&classic.AutoTransition, "true", "false")},

		{name: "default_workflow", shared: true},
		{name: "change_walkthrough", shared: true},
		{name: "classic.check_timeout_ms", shared: true},
		{name: "classic.document_evidence", shared: true},
		{name: "native", shared: true},
		{name: "memory", shared: true},
		{name: "knowledge", shared: true},
	}
}

// choice reads one of the allowed words, in any case. The first is the default.
func choice[T ~string](field *T, allowed ...T) func(value) error {
	return func(v value) error {
		if v.node == nil {
			*field = allowed[0]
			return nil
		}
		given, err := v.text()
		if err != nil {
			return err
		}
		var names []string
		for _, name := range allowed {
			if strings.EqualFold(string(name), given) {
				*field = name
				return nil
			}
			names = append(names, string(name))
		}
		return v.invalid("%s cannot be %q", v.key, given).Hint("Use one of: %s.", strings.Join(names, ", "))
	}
}

func word(field *string) func(value) error {
	return func(v value) (err error) {
		*field, err = v.text()
		return err
	}
}

func flag(field *bool) func(value) error {
	return func(v value) error {
		if v.node != nil && v.node.Decode(field) != nil {
			return v.malformed("%s is true or false", v.key).Hint("Write one of the two, without quotes.")
		}
		return nil
	}
}

func optionalFlag(field **bool) func(value) error {
	return func(v value) error {
		if v.node == nil {
			return nil
		}
		*field = new(bool)
		return flag(*field)(v)
	}
}

func patterns(field *[]Pattern) func(value) error {
	return func(v value) error {
		items, err := v.texts()
		if err != nil {
			return err
		}
		if v.node != nil && len(items) == 0 {
			v.warnEmpty()
		}
		for _, item := range items {
			pattern, err := v.file.project.pattern(item.node.Value, v.file.path, item.node.Line)
			if err != nil {
				return err
			}
			*field = append(*field, pattern)
		}
		return nil
	}
}

func workflows(field *[]string) func(value) error {
	return func(v value) error {
		items, err := v.texts()
		if err != nil {
			return err
		}
		*field = textsOf(items)
		if len(items) > 0 && !slices.Contains(*field, "classic") {
			return v.invalid("workflows does not include classic, the one that comet runs").
				Hint("Add `classic` to workflows.")
		}
		return nil
	}
}

func allowedPaths(field *[]string) func(value) error {
	return func(v value) error {
		items, err := v.texts()
		if err != nil {
			return err
		}
		*field = textsOf(items)
		for _, item := range items {
			glob := item.node.Value
			outside := path.IsAbs(glob) || leavesRoot(path.Clean(glob))
			if outside || !doublestar.ValidatePattern(glob) {
				v.file.ignored(item.node.Line, v.key+": "+quote(glob)+" is not a path or pattern inside the project",
					"Write it relative to the project root.")
			}
		}
		return nil
	}
}

// layout defaults to the folder that the project already has.
func (p *Project) layout(field *string) func(value) error {
	return func(v value) error {
		if v.node == nil && !exists(p.Root.Abs("openspec")) && exists(p.Root.Abs("docs/openspec")) {
			*field = "docs"
			return nil
		}
		return choice(field, "legacy", "docs")(v)
	}
}

// invalid starts the refusal of a value that has the right shape.
func (v value) invalid(format string, args ...any) fault.Draft {
	return fault.New("CONFIG_INVALID", format, args...).At(v.file.path, v.node.Line)
}

// malformed starts the refusal of a value that has the wrong shape.
func (v value) malformed(format string, args ...any) fault.Draft {
	return fault.New("INVALID_YAML", format, args...).At(v.file.path, v.node.Line)
}
