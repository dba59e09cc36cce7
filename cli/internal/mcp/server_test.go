package mcp

import (
	"context"
	"strings"
	"testing"
)

type greeting struct {
	Name    string `json:"name" help:"Who is greeted."`
	Friends []struct {
		Name string `json:"name"`
	} `json:"friends,omitempty"`
}

func exchange(t *testing.T, line string) string {
	t.Helper()
	greet := func(_ context.Context, in greeting) (string, bool) { return "Hello, " + in.Name, in.Name != "nobody" }
	server := &Server{Name: "test", Tools: []Tool{NewTool("greet", "Greet someone.", true, greet)}}
	var out strings.Builder
	if err := server.Serve(t.Context(), strings.NewReader(line+"\r\n"), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func ask(method, params string) string {
	return `{"jsonrpc":"2.0","id":"a","method":"` + method + `","params":` + params + `}`
}

func greet(arguments string) string {
	return ask("tools/call", `{"name":"greet","arguments":`+arguments+`}`)
}

func inVersion(version string) string {
	return `{"_meta":{"io.modelcontextprotocol/protocolVersion":"` + version + `"}}`
}

func TestAnswers(t *testing.T) {
	for name, c := range map[string]struct{ line, want string }{
		"a known version":    {ask("initialize", `{"protocolVersion":"2024-11-05"}`), `"protocolVersion":"2024-11-05"`},
		"an unknown version": {ask("initialize", `{"protocolVersion":"1999"}`), `"protocolVersion":"2025-11-25"`},
		"no handshake":       {ask("server/discover", inVersion("2026-07-28")), `"resultType":"complete"`},
		"a later version":    {ask("server/discover", inVersion("2099-01-01")), `"code":-32022`},
		"a bare result":      {ask("ping", `{}`), `{"jsonrpc":"2.0","id":"a","result":{}}`},
		"the schema":         {ask("tools/list", `{}`), `"name":{"type":"string","description":"Who is greeted."}`},
		"a call":             {greet(`{"name":"安"}`), `"result":{"content":[{"text":"Hello, 安","type":"text"}]}`},
		"null for a list":    {greet(`{"name":"Ann","friends":null}`), `"text":"Hello, Ann"`},
		"a tool's refusal":   {greet(`{"name":"nobody"}`), `"isError":true`},
		"no arguments":       {ask("tools/call", `{"name":"greet"}`), `\"name\" is missing`},
		"a nested omission":  {greet(`{"name":"Ann","friends":[{}]}`), `\"name\" is missing`},
		"an unknown key":     {greet(`{"name":"Ann","age":3}`), `unknown field \"age\"`},
		"another type":       {greet(`{"name":7}`), `\"name\" cannot be a JSON number`},
		"an unknown tool":    {ask("tools/call", `{"name":"wave"}`), `"code":-32602`},
		"params of no use":   {ask("tools/call", `[]`), `"code":-32602`},
		"an unknown method":  {ask("dance", `{}`), `"code":-32601`},
		"a batch":            {`[` + ask("ping", `{}`) + `,{"jsonrpc":"2.0","method":"x"},1]`, `{}},{"jsonrpc":"2.0","id":null`},
	} {
		if got := exchange(t, c.line); !strings.Contains(got, c.want) {
			t.Errorf("%s: the answer lacks %s:\n%s", name, c.want, got)
		}
	}
}

func TestANotificationGetsNoAnswer(t *testing.T) {
	if got := exchange(t, `{"jsonrpc":"2.0","method":"notifications/initialized"}`); got != "" {
		t.Errorf("it got %s", got)
	}
}
