package hosts

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"comet/engine/fault"
	"comet/engine/text"
)

// codexConfig is Codex's config.toml: the MCP server, and a sandbox that lets
// the agent's own comet commands write the database.
//
// No TOML library writes a file back with its comments, so each edit is made in
// the text, and is accepted only if the result parses to exactly what was meant.
type codexConfig struct{ databaseFolder string }

const (
	codexConfigPath = ".codex/config.toml"
	sandboxTable    = "sandbox_workspace_write"
	rootsKey        = "writable_roots"
	serverBlock     = "[mcp_servers.comet]\ncommand = \"comet\"\nargs = [\"mcp\"]\n"
	// rootsNote marks a line that is all comet's, unlike an element in the user's list.
	rootsNote = " # comet's database"
)

type codexSettings struct {
	Servers struct {
		Comet *server `toml:"comet"`
	} `toml:"mcp_servers"`
	Sandbox struct {
		Roots []string `toml:"writable_roots"`
	} `toml:"sandbox_workspace_write"`
}

func (codexConfig) path() string { return codexConfigPath }

func parseCodex(content string) (settings codexSettings, err error) {
	if err = toml.Unmarshal([]byte(content), &settings); err == nil {
		return settings, nil
	}
	line := 0
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = located.Position()
	}
	return settings, fault.New("HOST_CONFIG_INVALID", "%s", strings.TrimPrefix(err.Error(), "toml: ")).At(codexConfigPath, line).Hint("Correct the TOML, then run the command again.")
}

func (c codexConfig) add(content string) (string, error) {
	settings, err := parseCodex(content)
	if err == nil && c.databaseFolder != "" && !slices.Contains(settings.Sandbox.Roots, c.databaseFolder) {
		content, err = c.addRoot(content, settings.Sandbox.Roots)
	}
	switch {
	case err != nil:
		return "", err
	case settings.Servers.Comet == nil:
		return editTOML(content, []string{appendBlock(content, serverBlock)}, "Add a server `comet` with command \"comet\" and args [\"mcp\"] under mcp_servers",
			"mcp_servers", "comet", map[string]any{"command": "comet", "args": []any{"mcp"}})
	case !settings.Servers.Comet.isComet():
		return "", nameTaken(codexConfigPath, 0)
	}
	return content, nil
}

func (c codexConfig) addRoot(content string, roots []string) (string, error) {
	quoted, newline := text.Encode(c.databaseFolder), text.Newline([]byte(content))
	line := rootsKey + " = [" + quoted + "]" + rootsNote
	candidates := slices.Concat(
		rewrites(content, rootsKey+`["']?\s*=\s*\[`, func(opening string) string { return opening + quoted + ", " }),
		rewrites(content, `(?m)^[ \t]*\[[ \t"']*`+sandboxTable+`[^\r\n]*`, func(header string) string { return header + newline + line }),
		[]string{appendBlock(content, "["+sandboxTable+"]\n"+line+"\n"), sandboxTable + "." + line + newline + content},
	)
	return editTOML(content, candidates, "Add "+quoted+" to "+sandboxTable+"."+rootsKey, sandboxTable, rootsKey, list(slices.Insert(roots, 0, c.databaseFolder)))
}

func (c codexConfig) remove(content string) (string, error) {
	settings, err := parseCodex(content)
	original := content
	if err == nil && settings.Servers.Comet != nil && settings.Servers.Comet.isComet() {
		// A table is its header and the settings below it; comments after the last one belong to what follows.
		table := `(?m)(?:^\r?\n)?^[ \t]*\[mcp_servers\.comet\].*(?:(?:\n[ \t\r]*(?:#.*)?)*\n[ \t]*(?:[^\s#\[]|\[mcp_servers\.comet\.).*)*\n?`
		content, err = editTOML(content, rewrites(content, table, erase), "Delete the server `comet` under mcp_servers", "mcp_servers", "comet", nil)
	}
	if i := slices.Index(settings.Sandbox.Roots, c.databaseFolder); i >= 0 && err == nil {
		content, err = c.removeRoot(content, slices.Delete(settings.Sandbox.Roots, i, i+1))
	}
	if content != original && strings.TrimSpace(content) == "" {
		content = ""
	}
	return content, err
}

func (c codexConfig) removeRoot(content string, rest []string) (string, error) {
	quoted := text.Encode(c.databaseFolder)
	line := regexp.QuoteMeta(rootsKey+" = ["+quoted+"]"+rootsNote) + `(?:\r?\n|\z)`
	candidates := slices.Concat(
		rewrites(content, `(?m)(?:^\r?\n)?^\[`+sandboxTable+`\]\r?\n`+line, erase),
		rewrites(content, `(?m)^(?:`+sandboxTable+`\.)?`+line, erase),
		rewrites(content, `["']`+regexp.QuoteMeta(quoted[1:len(quoted)-1])+`["'](?:\s*, ?)?`, erase),
	)
	return editTOML(content, candidates, "Delete "+quoted+" from "+sandboxTable+"."+rootsKey, sandboxTable, rootsKey, list(rest))
}

func erase(string) string { return "" }

func list(items []string) (values []any) {
	for _, item := range items {
		values = append(values, item)
	}
	return values
}

// rewrites returns one version of content for each match, with that match replaced.
func rewrites(content, pattern string, replace func(match string) string) (versions []string) {
	for _, at := range regexp.MustCompile(pattern).FindAllStringIndex(content, -1) {
		versions = append(versions, content[:at[0]]+replace(content[at[0]:at[1]])+content[at[1]:])
	}
	return versions
}

func appendBlock(content, block string) string {
	switch {
	case content == "":
	case strings.HasSuffix(content, "\n"):
		block = "\n" + block
	default:
		block = "\n\n" + block
	}
	return content + strings.ReplaceAll(block, "\n", text.Newline([]byte(content)))
}

// editTOML returns the first candidate that differs from content only in that table.key is value.
func editTOML(content string, candidates []string, byHand, table, key string, value any) (string, error) {
	want, _ := split(content, table, key)
	for _, candidate := range candidates {
		if rest, got := split(candidate, table, key); rest != nil && reflect.DeepEqual(rest, want) && reflect.DeepEqual(orNil(got), orNil(value)) {
			return candidate, nil
		}
	}
	return "", fault.New("HOST_CONFLICT", "comet cannot edit %s in the form that it has here", table).At(codexConfigPath, 0).Hint("%s, then run the command again.", byHand)
}

// split parses content into one value and all the rest, which is nil for invalid TOML.
func split(content, table, key string) (rest map[string]any, value any) {
	rest = map[string]any{}
	if toml.Unmarshal([]byte(content), &rest) != nil {
		return nil, nil
	}
	inner, _ := rest[table].(map[string]any)
	value = inner[key]
	if delete(inner, key); len(inner) == 0 {
		delete(rest, table)
	}
	return rest, value
}

// orNil counts an empty list as no list.
func orNil(value any) any {
	if items, isList := value.([]any); isList && len(items) == 0 {
		return nil
	}
	return value
}
