package project

import (
	"os"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"comet/engine/fault"
	"comet/engine/files"
)

// The settings files, relative to the root.
const (
	ConfigPath = ".comet/config.yaml"
	PolicyPath = ".comet/check-policy.json"
)

// GuardMode is what hooks do about an edit outside a change or plan.
type GuardMode = string

// The values of guard.
const (
	GuardEnforce GuardMode = "enforce"
	GuardWarn    GuardMode = "warn"
	GuardOff     GuardMode = "off"
)

// ApprovalMode says who confirms an archive.
type ApprovalMode = string

// The values of approval.
const (
	ApprovalAttested  ApprovalMode = "attested"
	ApprovalHost      ApprovalMode = "host"
	ApprovalWorkbench ApprovalMode = "workbench"
)

// ProofMode says what is asked of a check beyond its exit status.
type ProofMode string

// The values of proof.
const (
	ProofOff     ProofMode = "off"
	ProofWarn    ProofMode = "warn"
	ProofEnforce ProofMode = "enforce"
	ProofStrict  ProofMode = "strict"
)

// WorkItemsMode says which Sessions read a bug or TODO that is assigned to nobody.
type WorkItemsMode string

// The values of map.work_items.
const (
	WorkItemsPrivate WorkItemsMode = "private"
	WorkItemsShared  WorkItemsMode = "shared"
)

// DocumentsMode says where a full change keeps its Design Doc, plan and report.
type DocumentsMode string

// The values of classic.documents.
const (
	DocumentsSeparate DocumentsMode = "separate"
	DocumentsCompact  DocumentsMode = "compact"
)

// Config is .comet/config.yaml with every default applied. The table in keys.go fills it.
type Config struct {
	Schema        string       `yaml:"schema"`
	Workflows     []string     `yaml:"workflows"`
	AmbientResume *bool        `yaml:"ambient_resume"`
	Guard         GuardMode    `yaml:"guard"`
	Approval      ApprovalMode `yaml:"approval"`
	Hook          struct {
		AllowPaths []string `yaml:"allow_paths"`
	} `yaml:"hook"`
	Classic Classic   `yaml:"classic"`
	Checks  Checks    `yaml:"checks"`
	Proof   ProofMode `yaml:"proof"`
	Map     struct {
		WorkItems WorkItemsMode `yaml:"work_items"`
	} `yaml:"map"`
	Documents Documents `yaml:"-"`
	// Tests overrides which files are tests.
	Tests []Pattern `yaml:"-"`
	// Issues are warnings about what the files say and comet does not act on.
	Issues []fault.Issue `yaml:"-"`
}

// Classic holds the layout and the defaults of new changes.
type Classic struct {
	ArtifactLayout     string `yaml:"artifact_layout"`
	Language           string `yaml:"language"`
	ContextCompression string `yaml:"context_compression"`
	ReviewMode         string `yaml:"review_mode"`
	AutoTransition     string `yaml:"auto_transition"`
}

// Documents holds classic.documents, and the build settings that count only with compact ones.
type Documents struct {
	Mode               DocumentsMode
	BuildMode, TDDMode string
}

// Compact reports whether a change is written once, in its own folder.
func (c *Config) Compact() bool { return c.Documents.Mode == DocumentsCompact }

// SpecRoot returns the OpenSpec root, relative to the project's.
func (c *Config) SpecRoot() string {
	if c.Classic.ArtifactLayout == "docs" {
		return "docs/openspec"
	}
	return "openspec"
}

// Setting reads a settings file. A linked worktree without its own copy uses
// the main worktree's, so settings apply there before they are committed.
func (p *Project) Setting(name string) ([]byte, error) {
	raw, err := p.Root.Read(name, files.MaxSettings)
	if raw != nil || err != nil || p.MainRoot() == p.Root {
		return raw, err
	}
	return p.MainRoot().Read(name, files.MaxSettings)
}

// Config reads the configuration. The environment wins over the project's
// file, which wins over the user's ~/.comet/config.yaml.
func (p *Project) Config() (*Config, error) {
	raw, err := p.Setting(ConfigPath)
	if err != nil {
		return nil, err
	}
	return p.ParseConfig(raw)
}

// ParseConfig returns the configuration that the project has if its file holds raw.
func (p *Project) ParseConfig(raw []byte) (*Config, error) {
	config := &Config{}
	keys := p.keys(config)
	own := newConfigFile(p, ConfigPath, keys)
	if err := own.parse(raw); err != nil {
		return nil, err
	}
	user, err := p.userConfig(keys)
	if err != nil {
		return nil, err
	}
	for _, k := range keys {
		if k.read == nil {
			continue
		}
		if err := k.read(p.valueOf(k, own, user)); err != nil {
			return nil, err
		}
	}
	config.Issues = slices.Concat(own.sorted(), user.sorted(), p.misnamedSettings(), p.databaseLeftBehind())
	return config, nil
}

func (p *Project) valueOf(k key, own, user *configFile) value {
	if k.variable == "" {
		return own.value(k.name)
	}
	if override := p.Getenv(k.variable); override != "" {
		node := &yaml.Node{Kind: yaml.ScalarNode, Value: override}
		return value{node: node, key: k.name, file: newConfigFile(p, "$"+k.variable, nil)}
	}
	if v := own.value(k.name); v.node != nil {
		return v
	}
	return user.value(k.name)
}

// userConfig reads ~/.comet/config.yaml, which supplies defaults for new changes only.
func (p *Project) userConfig(keys []key) (*configFile, error) {
	user := newConfigFile(p, "~/"+ConfigPath, keys)
	home := files.Dir(Home(p.Getenv))
	if home == "" || home == p.Root {
		return user, nil
	}
	raw, err := home.Read(ConfigPath, files.MaxSettings)
	if err != nil {
		cause := fault.From(err)
		user.ignored(0, "the file is not used: "+cause.Message, cause.Hint)
		return user, nil
	}
	if err := user.parse(raw); err != nil {
		return nil, err
	}
	for _, k := range keys {
		if v := user.value(k.name); v.node != nil && !k.shared {
			user.ignored(v.node.Line, k.name+" has no effect in this file", "Move it to the project's "+ConfigPath+".")
		}
	}
	return user, nil
}

// misnamedSettings finds files in .comet that were meant as settings, and are never read.
func (p *Project) misnamedSettings() []fault.Issue {
	entries, _ := os.ReadDir(p.Root.Abs(path.Dir(ConfigPath)))
	var issues []fault.Issue
	for _, entry := range entries {
		name := path.Join(path.Dir(ConfigPath), entry.Name())
		meant := meantAs(entry.Name())
		if meant == "" || meant == name || sameFile(p.Root.Abs(name), p.Root.Abs(meant)) {
			continue
		}
		issues = append(issues, fault.Issue{
			Code: codeIgnored, Warning: true, Path: name,
			Message:     "comet does not read this file, only " + meant,
			Remediation: "Move its settings to " + meant + ", and delete it.",
		})
	}
	return issues
}

func meantAs(name string) string {
	stem, extension, _ := strings.Cut(strings.TrimSuffix(strings.ToLower(name), ".txt"), ".")
	if !slices.Contains([]string{"yaml", "yml", "json", "toml"}, extension) {
		return ""
	}
	switch plain(stem) {
	case "config":
		return ConfigPath
	case "checkpolicy", "checkspolicy":
		return PolicyPath
	}
	return ""
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
