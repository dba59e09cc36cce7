package hosts

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"comet/engine/fault"
	"comet/engine/host"
)

// fuzzSetting checks that a file is refused by name, or else stays well formed through an add and a remove.
func fuzzSetting(t *testing.T, s setting, content string, wellFormed func(string) bool) {
	if !utf8.ValidString(content) { // the file is decoded before it gets here
		return
	}
	added, err := s.add(content)
	if err != nil {
		if fault.Is(err, fault.Internal) {
			t.Fatal(err)
		}
		return
	}
	if again, err := s.add(added); !wellFormed(added) || again != added || err != nil {
		t.Fatalf("adding gave %q, and then %q, %v", added, again, err)
	}
	removed, err := s.remove(added)
	if fault.Is(err, fault.Internal) || err == nil && removed != "" && !wellFormed(removed) {
		t.Fatalf("removing gave %q, %v", removed, err)
	}
}

func FuzzJSONSettings(f *testing.F) {
	f.Add(`{"mcpServers": {"other": {"command": "x"}}, ` +
		`"hooks": {"Stop": [{"hooks": [{"command": "comet hook stop"}]}, 7]}}`)
	f.Add("{\r\n\t\"a\": [1e9, \"\\u00e9\\\"\"]\r\n}")
	f.Fuzz(func(t *testing.T, content string) {
		settings := []setting{sampleHooks(host.GroupedHooks), sampleHooks(host.FlatHooks), sampleJSON(), sampleRules()}
		for _, s := range settings {
			fuzzSetting(t, s, content, func(s string) bool { return json.Valid([]byte(s)) })
		}
	})
}

func FuzzTOMLSettings(f *testing.F) {
	f.Add("model = 'x'\n[sandbox_workspace_write]\nwritable_roots = [\n'/a', # first\n]\n" +
		"[mcp_servers.other]\ncommand = 'o'\n")
	f.Add("sandbox_workspace_write = { network_access = true }\r\n")
	f.Fuzz(func(t *testing.T, content string) {
		for _, s := range []setting{sampleTOML(), tomlRoot{"config.toml", "/my repo/.git/comet"}} {
			fuzzSetting(t, s, content, func(content string) bool {
				_, err := parseTOML("config.toml", content)
				return err == nil
			})
		}
	})
}
