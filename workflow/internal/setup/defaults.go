package setup

import (
	"fmt"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
)

// newDefault is a key that init writes into a new configuration, and an upgrade into one that lacks it.
type newDefault struct {
	key     string   // at the top, or in one section
	comment string   // for whoever reads the file
	values  []string // each as one line of YAML; several make a list, and none leaves the key out
}

// newDefaults is where a stricter default joins. A project without the key keeps the old behaviour.
func newDefaults(detected project.Checks) []newDefault {
	return append(pinDefaults(detected), []newDefault{
		{"proof", "What a pass must show beyond its exit status: off, warn, enforce or strict.",
			[]string{string(project.ProofEnforce)}},
		{"classic.documents", "compact keeps a change's design, plan and report in its folder; separate does not.",
			[]string{string(project.DocumentsCompact)}},
	}...)
}

func pinDefaults(detected project.Checks) []newDefault {
	return []newDefault{
		{"checks.build", checksComment, pins(detected.Build)},
		{"checks.verify", "", pins(detected.Verify)},
	}
}

const checksComment = "The commands whose results count as evidence. They run without a shell."

const checksExample = "\n# " + checksComment + `
# checks:
#   build: make
#   verify: make test
`

// A new configuration is newHead, the new defaults and newTail.
const (
	newHead = `schema: comet.project.v1
default_workflow: classic
workflows: [classic]
`
	newTail = `
# What hooks do about an edit outside a change or plan: enforce, warn or off.
guard: enforce

# Who confirms an archive: attested (the agent relays your yes), host (it asks you) or workbench (your click).
approval: attested

classic:
  artifact_layout: %s # legacy is openspec/, docs is docs/openspec/
`
	firstOfTail = "guard"
)

func pins(commands project.Commands) []string {
	var written []string
	for _, command := range commands {
		pin := text.YAMLValue(text.Command(command.Argv...))
		if command.Cwd != "." {
			pin = fmt.Sprintf("{run: %s, cwd: %s}", pin, text.YAMLValue(command.Cwd))
		}
		written = append(written, pin)
	}
	return written
}

// draft is a configuration with the new defaults in it.
type draft struct {
	raw     []byte
	config  *project.Config
	added   []string
	refused []fault.Issue // the keys that the user must add by hand
}

// withDefaults starts from the existing file, or from a new one if that is nil.
func (in Installer) withDefaults(existing []byte, defaults func(project.Checks) []newDefault) (*draft, error) {
	var detected project.Checks
	if in.Config.Checks.Empty() { // whoever pinned anything has chosen what counts
		detected = in.Project.DetectAllChecks()
	}
	d, before := &draft{raw: existing}, ""
	if existing == nil {
		d.raw, before = in.newConfig(detected), firstOfTail
	}
	var err error
	if d.config, err = in.Project.ParseConfig(d.raw); err != nil {
		return nil, err
	}
	for _, setting := range defaults(detected) {
		if err := d.add(in.Project, setting, before); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (in Installer) newConfig(detected project.Checks) []byte {
	example := ""
	if detected.Empty() {
		example = checksExample
	}
	return []byte(newHead + example + fmt.Sprintf(newTail, in.Config.Classic.ArtifactLayout))
}

// add puts a key at the end of its section. One at the top goes above the key before, or last.
func (d *draft) add(p *project.Project, setting newDefault, before string) error {
	file, err := parseYAML(d.raw)
	if err != nil || len(setting.values) == 0 || file.gives(setting.key) {
		return err
	}
	edited, ok := file.with(setting, before)
	config, err := p.ParseConfig(edited)
	if !ok || err != nil || len(config.Issues) > len(d.config.Issues) {
		d.refused = append(d.refused, setting.byHand())
		return nil //nolint:nilerr // the edit is dropped, and the user is told
	}
	d.raw, d.config, d.added = edited, config, append(d.added, setting.key)
	return nil
}

func (n newDefault) byHand() fault.Issue {
	remedy := "Write `" + n.inline() + "`"
	if section, _ := n.split(); section != "" {
		remedy += " under `" + section + "`"
	}
	return fault.Issue{
		Code: "CONFIG_NOT_UPGRADED", Warning: true, Path: project.ConfigPath, Remediation: remedy + ".",
		Message: n.key + " was not added, since that would alter what the file has",
	}
}

func (n newDefault) split() (section, name string) {
	if section, name, nested := strings.Cut(n.key, "."); nested {
		return section, name
	}
	return "", n.key
}

// inline writes the key, without its section, on one line.
func (n newDefault) inline() string {
	_, name := n.split()
	if len(n.values) == 1 {
		return name + ": " + n.values[0]
	}
	return name + ": [" + strings.Join(n.values, ", ") + "]"
}

// block writes the key, without its section, with a line for each item of a list.
func (n newDefault) block() []string {
	if len(n.values) == 1 {
		return []string{n.inline()}
	}
	_, name := n.split()
	return slices.Concat([]string{name + ":"}, prefixed("  - ", n.values))
}

func (n newDefault) commentLines() []string {
	if n.comment == "" {
		return nil
	}
	return []string{"# " + n.comment}
}

func prefixed(prefix string, lines []string) []string {
	result := make([]string, len(lines))
	for i, line := range lines {
		result[i] = prefix + line
	}
	return result
}
