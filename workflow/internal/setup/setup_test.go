package setup

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"comet/engine/project"
	"comet/engine/text"
)

// upgraded returns the draft for a project with a Go module, and a web folder that has a test script.
func upgraded(t *testing.T, existing string) *draft {
	t.Helper()
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, "web, app"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"go.mod": "", "web, app/package.json": `{"scripts":{"test":"x"}}`} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	p, err := project.Find(root, func(string) string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	config, err := p.ParseConfig([]byte(existing))
	if err != nil {
		t.Fatal(err)
	}
	d, err := Installer{Project: p, Config: config}.withDefaults(append([]byte{}, existing...), newDefaults)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func isSubsequence(part, whole string) bool {
	for i := range len(whole) {
		if part != "" && part[0] == whole[i] {
			part = part[1:]
		}
	}
	return part == ""
}

func TestAnUpgradeOnlyAddsAndCanBeRepeated(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("guard: warn # 警告\r\n")
	for _, existing := range []string{
		"",
		"# only a comment",
		"---\n",
		"guard: warn",
		"\uFEFF# 设置\r\nclassic:\r\n  language: zh-CN # 语言\r\n",
		"---\nguard: warn\n...\n",
		"guard: warn\n---\napproval: workbench\n",
		"  guard: warn\n  approval: workbench\n",
		"checks:\n  # none yet\n\n# Hooks\nguard: warn\n",
		"checks:\n    parallel: true\nguard: warn\n",
		"checks: {}\n",
		"checks: {parallel: true} # side by side\n",
		"{\n  \"guard\": \"warn\"\n}\n",
		wide,
	} {
		d := upgraded(t, existing)
		all := []string{"checks.build", "checks.verify", "proof", "classic.documents"}
		if !slices.Equal(d.added, all) || len(d.refused) > 0 {
			t.Errorf("%q: added %v, and refused %v", existing, d.added, d.refused)
			continue
		}
		verify := d.config.Checks.Verify
		if len(verify) != 2 || verify[1].Cwd != "web, app" || d.config.Proof != project.ProofEnforce {
			t.Errorf("%q: got %+v", existing, d.config)
		}
		decoded, _ := text.Decode("", d.raw)
		crlf, lf := strings.Count(string(decoded), "\r\n"), strings.Count(string(decoded), "\n")
		if !isSubsequence(existing, string(d.raw)) || crlf > 0 && crlf != lf {
			t.Errorf("%q became %q", existing, d.raw)
		}
		if again := upgraded(t, string(d.raw)); string(again.raw) != string(d.raw) || len(again.added) > 0 {
			t.Errorf("%q changed again, to %q", d.raw, again.raw)
		}
	}
}

func TestAnUpgradeKeepsWhatWasChosen(t *testing.T) {
	const chosen = "proof: off\nchecks:\n  verify: make test\nclassic:\n  documents: separate\n"
	if d := upgraded(t, chosen); string(d.raw) != chosen || len(d.refused) > 0 {
		t.Errorf("got %q, %v", d.raw, d.refused)
	}
}

func TestWhatAnUpgradeCannotAddIsLeftToTheUser(t *testing.T) {
	for existing, refused := range map[string]int{
		"checks:\n  verify: []\n":             1,
		"checks: ~\n":                         2,
		"x-all: &all {}\nchecks: *all\n":      2,
		"checks: &all {}\nx-copy: *all\n":     2,
		"language: zh-CN\nreview_mode: off\n": 1,
	} {
		d := upgraded(t, existing)
		if len(d.refused) != refused || len(d.added) != 4-refused || !isSubsequence(existing, string(d.raw)) {
			t.Errorf("%q became %q, with %v", existing, d.raw, d.refused)
		}
	}
}
