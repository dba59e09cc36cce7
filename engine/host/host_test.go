package host_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"comet/engine/host"
)

func TestDescriptionsAreComplete(t *testing.T) {
	names, precedences := map[string]bool{}, map[int]bool{}
	for _, h := range host.All() {
		if names[h.Name] || precedences[h.Precedence] {
			t.Errorf("%s has the name or the precedence of another host", h.Name)
		}
		names[h.Name], precedences[h.Precedence] = true, true
		if h.Title == "" || h.Activate == "" || len(h.Tools) == 0 {
			t.Errorf("%s lacks its title, its tools, or what the user must do", h.Name)
		}
		for _, hook := range h.HookFile.Hooks {
			if !slices.Contains(host.Events(), hook.Event) || hook.Timeout <= 0 {
				t.Errorf("%s has the hook %+v", h.Name, hook)
			}
		}
	}
}

func TestTheManualNamesEachHostsFiles(t *testing.T) {
	page, err := os.ReadFile("../../docs/hosts.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, h := range host.All() {
		for _, fact := range []string{h.Title, h.HookFile.Path, h.ServerFile.Path, h.SkillsFolder} {
			if !strings.Contains(string(page), fact) {
				t.Errorf("docs/hosts.md does not mention %s", fact)
			}
		}
	}
}

// A new host's variables may go anywhere among these.
func TestReleasedVariablesKeepTheirPrecedence(t *testing.T) {
	released := []host.SessionVariable{
		{Name: "COMET_SESSION_ID", Host: "other"},
		{Name: "CODEX_SESSION_ID", Host: "codex"},
		{Name: "CODEX_THREAD_ID", Host: "codex"},
		{Name: "CLAUDE_SESSION_ID", Host: "claude"},
		{Name: "CLAUDE_CODE_SESSION_ID", Host: "claude"},
		{Name: "CURSOR_SESSION_ID", Host: "cursor"},
		{Name: "CURSOR_CONVERSATION_ID", Host: "cursor"},
	}
	isNew := func(variable host.SessionVariable) bool { return !slices.Contains(released, variable) }
	if got := slices.DeleteFunc(host.SessionVariables(), isNew); !slices.Equal(got, released) {
		t.Errorf("the order is %v", got)
	}
}
