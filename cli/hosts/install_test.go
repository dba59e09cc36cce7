package hosts

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/store"
)

// sandbox is an empty project, with its database in another folder.
type sandbox struct {
	t       *testing.T
	project *project.Project
	db      *store.DB
}

func newSandbox(t *testing.T) sandbox {
	env := map[string]string{"COMET_DB": t.TempDir() + "/comet.db"}
	p, err := project.Find(t.TempDir(), func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return sandbox{t, p, db}
}

func (s sandbox) apply(w *Work, err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	if err := w.Apply(s.t.Context(), s.db, store.Actor{Kind: store.Agent}); err != nil {
		s.t.Fatal(err)
	}
}

func (s sandbox) mustHave(name, part string) {
	s.t.Helper()
	if content, err := os.ReadFile(s.project.Root.Abs(name)); !strings.Contains(string(content), part) {
		s.t.Errorf("%s lacks %q: %v", name, part, err)
	}
}

func (s sandbox) mustBeEmpty() {
	s.t.Helper()
	if left, err := os.ReadDir(s.project.Dir()); len(left) > 0 || err != nil {
		s.t.Errorf("%v was left behind: %v", left, err)
	}
}

func TestEveryHostIsInstalledAndRemoved(t *testing.T) {
	for _, h := range host.All() {
		t.Run(h.Name, func(t *testing.T) {
			s, names := newSandbox(t), []string{h.Name}
			s.apply(Install(s.project, names))
			for _, hook := range h.HookFile.Hooks {
				s.mustHave(h.HookFile.Path, "comet hook "+string(hook.Event)+" --platform "+h.Name)
			}
			s.mustHave(h.ServerFile.Path, `"mcp"`)
			s.mustHave(h.SkillsFolder+"/comet/SKILL.md", ownership)
			if installed := Installed(s.project); !slices.Equal(installed, names) {
				t.Errorf("%q count as installed", installed)
			}
			for _, issue := range examine(s.project, h) {
				if issue.Code != "NOT_ON_PATH" {
					t.Errorf("just after the installation: %v", issue)
				}
			}
			s.apply(Remove(s.project, names))
			s.mustBeEmpty()
		})
	}
}

func TestHooksAndServerMayShareAFile(t *testing.T) {
	const settings = ".made-up/settings.json"
	h := host.Description{
		Name:         "made-up",
		HookFile:     host.HookFile{Path: settings, Hooks: []host.Hook{{Key: "BeforeTool", Event: host.PreToolUse}}},
		ServerFile:   host.ServerFile{Path: settings, Args: []string{"mcp"}},
		SkillsFolder: ".made-up/skills",
	}
	s := newSandbox(t)
	installation := newWork(s.project, "host.install")
	s.apply(installation, installation.install(h))
	s.mustHave(settings, "comet hook pre-tool-use --platform made-up")
	s.mustHave(settings, "mcpServers")
	removal := newWork(s.project, "host.remove")
	s.apply(removal, removal.remove(h, nil))
	s.mustBeEmpty()
}

// Claude Code prompts for a here-document whatever its rules say, and refuses one in its own worktrees.
func TestSkillsPipeTheirJSON(t *testing.T) {
	piped, count := regexp.MustCompile(`echo '([^']*)' \|`), 0
	for name, page := range Pages() {
		if strings.Contains(page, "<<") {
			t.Errorf("%s has a here-document", name)
		}
		for _, match := range piped.FindAllStringSubmatch(page, -1) {
			count++
			if !json.Valid([]byte(match[1])) {
				t.Errorf("%s pipes %s", name, match[1])
			}
		}
	}
	if count == 0 {
		t.Error("no page pipes anything")
	}
}
