package project

import (
	"cmp"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// The settings files, relative to the root.
const (
	ConfigPath = ".comet/config.yaml"
	PolicyPath = ".comet/check-policy.json"
)

// Config is .comet/config.yaml with every default applied.
type Config struct {
	Schema        string   `yaml:"schema"`
	Workflows     []string `yaml:"workflows"`
	AmbientResume *bool    `yaml:"ambient_resume"`
	Guard         string   `yaml:"guard"`
	Approval      string   `yaml:"approval"`
	Hook          struct {
		AllowPaths []string `yaml:"allow_paths"`
	} `yaml:"hook"`
	Classic Classic `yaml:"classic"`
	Checks  Checks  `yaml:"checks"`
}

// Classic holds the layout and the defaults of new changes.
type Classic struct {
	ArtifactLayout     string `yaml:"artifact_layout"`
	Language           string `yaml:"language"`
	ContextCompression string `yaml:"context_compression"`
	ReviewMode         string `yaml:"review_mode"`
	AutoTransition     string `yaml:"auto_transition"`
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
	config, user := &Config{}, &Config{}
	raw, err := p.Setting(ConfigPath)
	if err == nil && raw != nil {
		err = text.YAML(ConfigPath, raw, config)
	}
	if err != nil {
		return nil, err
	}
	if home := Home(p.Getenv); home != "" {
		if raw, _ := files.Dir(home).Read(ConfigPath, files.MaxSettings); raw != nil {
			if err := text.YAML("~/"+ConfigPath, raw, user); err != nil {
				return nil, err
			}
		}
	}
	if len(config.Workflows) > 0 && !slices.Contains(config.Workflows, "classic") {
		return nil, fault.New("CONFIG_INVALID", "workflows does not include classic, the one that comet runs").At(ConfigPath, 0).Hint("Add `classic` to workflows.")
	}
	return config, p.applyDefaults(config, user.Classic)
}

func (p *Project) applyDefaults(config *Config, user Classic) error {
	classic := &config.Classic
	if classic.ArtifactLayout == "" && !exists(p.Root.Abs("openspec")) && exists(p.Root.Abs("docs/openspec")) {
		classic.ArtifactLayout = "docs"
	}
	for _, setting := range []struct {
		key, variable string
		value         *string
		user          string
		allowed       []string // the first is the default
	}{
		{"guard", "", &config.Guard, "", []string{"enforce", "warn", "off"}},
		{"approval", "", &config.Approval, "", []string{"attested", "workbench"}},
		{"classic.artifact_layout", "", &classic.ArtifactLayout, "", []string{"legacy", "docs"}},
		{"classic.language", "COMET_LANGUAGE", &classic.Language, user.Language, []string{"en", "zh-CN"}},
		{"classic.context_compression", "COMET_CONTEXT_COMPRESSION", &classic.ContextCompression, user.ContextCompression, []string{"off", "beta"}},
		{"classic.review_mode", "COMET_REVIEW_MODE", &classic.ReviewMode, user.ReviewMode, []string{"standard", "off", "thorough"}},
		{"classic.auto_transition", "COMET_AUTO_TRANSITION", &classic.AutoTransition, user.AutoTransition, []string{"true", "false"}},
	} {
		source, value := ConfigPath, cmp.Or(*setting.value, setting.user, setting.allowed[0])
		if override := p.Getenv(setting.variable); override != "" {
			source, value = "$"+setting.variable, override
		} else if *setting.value == "" {
			source = "~/" + ConfigPath
		}
		i := slices.IndexFunc(setting.allowed, func(allowed string) bool { return strings.EqualFold(allowed, value) })
		if i < 0 {
			return fault.New("CONFIG_INVALID", "%s cannot be %q", setting.key, value).At(source, 0).Hint("Use one of: %s.", strings.Join(setting.allowed, ", "))
		}
		*setting.value = setting.allowed[i]
	}
	return nil
}

// SpecRoot returns the OpenSpec root, relative to the project's.
func (c *Config) SpecRoot() string {
	if c.Classic.ArtifactLayout == "docs" {
		return "docs/openspec"
	}
	return "openspec"
}
