package hosts

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/host"
)

func sampleHooks(format host.HookFormat) setting {
	hooks := []host.Hook{{Key: "Stop", Event: host.Stop}, {Key: "PreToolUse", Event: host.PreToolUse}}
	file := host.HookFile{Path: "hooks.json", Format: format, Hooks: hooks, Fallback: true, WindowsKey: "onWindows"}
	return hookFile{HookFile: file, hostName: "claude"}
}

func sampleJSON() setting {
	return jsonServers{host.ServerFile{Path: "mcp.json", Args: []string{"mcp"}}}
}

func sampleRules() setting {
	rules := func() []string { return []string{"one", "two"} }
	return jsonRules{host.RuleFile{Path: "rules.json", Keys: []string{"permissions", "allow"}, Rules: rules}}
}

func sampleTOML() setting {
	return tomlServers{host.ServerFile{Path: "config.toml", Args: []string{"mcp"}}}
}

// roundTrip checks that adding can be repeated and that removing gives back every byte.
func roundTrip(t *testing.T, s setting, original string) (added string) {
	t.Helper()
	added, err := s.add(original)
	if err != nil || added == original {
		t.Fatalf("add(%q) = %q, %v", original, added, err)
	}
	if again, err := s.add(added); again != added || err != nil {
		t.Errorf("a second add changed %q to %q, %v", added, again, err)
	}
	if removed, err := s.remove(added); removed != original || err != nil {
		t.Errorf("remove(%q) = %q, %v; want %q", added, removed, err, original)
	}
	if strings.Contains(original, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
		t.Errorf("line endings are mixed in %q", added)
	}
	return added
}

func TestJSONKeepsTheUsersBytes(t *testing.T) {
	for _, original := range []string{
		"",
		`{"z":1e400,"a":"<\u00e9> 中文"}`,
		"{\r\n\t\"model\": \"x\",\r\n\t\"env\": { \"B\": \"1\", \"A\": \"2\" }\r\n}\r\n",
		"\n{\n    \"hooks\": {\n        \"Stop\": [{\"hooks\": [{\"command\": \"echo comet hook\"}]}, 7],\n" +
			"        \"Other\": null\n    },\n    \"last\": []\n}",
		`{"mcpServers": {"other": {"command": "comet-like"}} , "hooks":{"Stop":[{"command":"say 'done"}]}}`,
	} {
		for _, s := range []setting{sampleHooks(host.GroupedHooks), sampleJSON(), sampleRules()} {
			if added := roundTrip(t, s, original); !json.Valid([]byte(added)) {
				t.Errorf("invalid JSON: %s", added)
			}
		}
	}
	roundTrip(t, sampleHooks(host.FlatHooks), "")
	roundTrip(t, sampleHooks(host.FlatHooks), `{"version": 1, "hooks": {"Stop": [{"command": "./mine.sh"}]}}`)
}

func TestHooksAreRepairedAndTuningIsKept(t *testing.T) {
	const tuned = `{"command": "'/opt/my tools/comet' hook stop --platform claude", "timeout": 5}`
	const before = `{"hooks": {"Gone": [{"matcher": "x", "hooks": [{"command": "comet hook gone"}]}],
		"Stop": [{"hooks": [{"command": "comet hook stop --platform codex"}, {"command": "mine"}, ` +
		tuned + `, ` + tuned + `]}]}}`
	added, err := sampleHooks(host.GroupedHooks).add(before)
	if err != nil || strings.Contains(added, "Gone") {
		t.Errorf("got %s, %v", added, err)
	}
	kept := `[{"hooks": [{"command": "mine"}, ` + tuned + `]}]`
	for _, want := range []string{kept, "comet hook pre-tool-use --platform claude"} {
		if !strings.Contains(added, want) {
			t.Errorf("%s is missing from %s", want, added)
		}
	}
}

func TestTOMLKeepsTheUsersBytes(t *testing.T) {
	for _, original := range []string{
		"",
		"# mine\nmodel = 'x' # why\n",
		"model = 'x'\r\n\r\n[sandbox_workspace_write] # open\r\nnetwork_access = true\r\n\r\n" +
			"[mcp_servers.other]\r\ncommand = 'o'\r\n",
		"[sandbox_workspace_write]\n# writable_roots = [\"old\"]\nwritable_roots = [\n  '/tmp/a', # first\n]\n",
		"[sandbox_workspace_write]\nwritable_roots = []\n",
		"sandbox_workspace_write.network_access = true\n",
		"sandbox_workspace_write = { writable_roots = ['/a'] }\n",
		"note = '''\n[sandbox_workspace_write]\n[mcp_servers.comet]\n'''\n" +
			"[profiles.p.sandbox_workspace_write]\nwritable_roots = ['/p']\n",
	} {
		const folder = `/my "repo"/.git/comet`
		added := roundTrip(t, sampleTOML(), roundTrip(t, tomlRoot{"config.toml", folder}, original))
		got, err := parseTOML("config.toml", added)
		if err != nil || !slices.Contains(got.Sandbox.Roots, folder) || !got.Servers.Comet.isComet() {
			t.Errorf("%q gives %+v, %v", added, got, err)
		}
	}
}

func TestTOMLRemovalSparesWhatCameLater(t *testing.T) {
	c := tomlRoot{"config.toml", "../.git/comet"}
	added, _ := c.add("")
	added, _ = sampleTOML().add(added)
	added = strings.Replace(added, rootsNote+"\n", rootsNote+"\nnetwork_access = true\n", 1)
	const later = "\n# mine\n[tui]\ntheme = 'dark'\n"
	removed, _ := sampleTOML().remove(added + "startup_timeout_sec = 5\n\n[mcp_servers.comet.env]\nA = 'b'\n" + later)
	removed, err := c.remove(removed)
	if want := "[sandbox_workspace_write]\nnetwork_access = true\n" + later; removed != want || err != nil {
		t.Errorf("got %q, %v; want %q", removed, err, want)
	}
}

func TestRefusalsNameTheLine(t *testing.T) {
	for _, test := range []struct {
		setting       setting
		content, code string
		line          int
	}{
		{sampleHooks(host.GroupedHooks), "{\n\"a\": 1,\n}", "INVALID_JSON", 3},
		{sampleHooks(host.GroupedHooks), "\n[]", "HOST_CONFIG_INVALID", 2},
		{sampleHooks(host.GroupedHooks), "{\"hooks\": {\n\"Stop\": {}}}", "HOST_CONFIG_INVALID", 2},
		{sampleJSON(), "{\"mcpServers\": {\n\"comet\": {\"url\": \"x\"}}}", "HOST_CONFLICT", 2},
		{sampleTOML(), "a = 1\nb = \n", "HOST_CONFIG_INVALID", 2},
		{sampleTOML(), "[sandbox_workspace_write]\nwritable_roots = 3\n", "HOST_CONFIG_INVALID", 2},
		{sampleTOML(), "mcp_servers = { a = { command = 'a' } }\n", "HOST_CONFLICT", 0},
		{sampleTOML(), "[mcp_servers.comet]\ncommand = 'npx'\n", "HOST_CONFLICT", 0},
	} {
		if _, err := test.setting.add(test.content); !fault.Is(err, test.code) || fault.From(err).Line != test.line {
			t.Errorf("%q: got %v, want %s on line %d", test.content, err, test.code, test.line)
		}
	}
}

func TestReleasedCommandsGetTheirFallback(t *testing.T) {
	const onWindows = `{"command": "C:\\tools\\comet.exe hook pre-tool-use --platform claude"}`
	const before = `{"hooks": {"PreToolUse": [{"hooks": [` + onWindows + `]}],
		"Stop": [{"hooks": [{"command": "comet hook stop --platform claude", "timeout": 5}]}]}}`
	added, err := sampleHooks(host.GroupedHooks).add(before)
	if err != nil || strings.Count(added, "pre-tool-use") != 1 {
		t.Errorf("got %s, %v", added, err)
	}
	const repaired = `"comet hook stop --platform claude || echo '{}'", "timeout": 5`
	for _, want := range []string{onWindows, repaired, `"onWindows": "comet hook stop --platform claude"`} {
		if !strings.Contains(added, want) {
			t.Errorf("%s is missing from %s", want, added)
		}
	}
}

func TestAHookIsKnownByAnyPath(t *testing.T) {
	for _, program := range []string{`/my\ tools/comet`, `C:\tools\comet.exe`, `& "C:\My Tools\Comet.EXE"`} {
		if got := hookArguments(program + " hook stop"); !slices.Equal(got, []string{"hook", "stop"}) {
			t.Errorf("%s gets the arguments %q", program, got)
		}
	}
}

func TestReleasedRootsGo(t *testing.T) {
	const table = "[sandbox_workspace_write]\nwritable_roots = "
	for before, want := range map[string]string{
		table + `["../.git/comet"]` + rootsNote + "\n":                              "",
		table + `["/home/ann/shop/.git/comet", "../.git/comet"]` + rootsNote + "\n": "",
		table + `["/srv/shop/.git/comet/projects/api", "/data", "/cache"]` + "\n":   table + `["/cache"]` + "\n",
	} {
		if got, err := (releasedRoots{"config.toml", "/data"}).add(before); got != want || err != nil {
			t.Errorf("%q gives %q, %v", before, got, err)
		}
	}
}
