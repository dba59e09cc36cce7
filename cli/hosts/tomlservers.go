package hosts

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/text"
)

// tomlServers edits a TOML file that has the MCP server, and a sandbox that must
// let the agent's own comet commands write the database.
type tomlServers struct {
	host.ServerFile
	// databaseFolder is "" if the sandbox allows it already.
	databaseFolder string
}

const (
	serversTable = "mcp_servers"
	sandboxTable = "sandbox_workspace_write"
	rootsKey     = "writable_roots"
	// rootsNote marks a line that is all comet's, unlike an element in the user's list.
	rootsNote = " # comet's database"
)

type tomlSettings struct {
	Servers struct {
		Comet *server `toml:"comet"`
	} `toml:"mcp_servers"`
	Sandbox struct {
		Roots []string `toml:"writable_roots"`
	} `toml:"sandbox_workspace_write"`
}

// databaseFolder names the folder that a sandbox must open, or "" if it is open
// already. A relative path starts from the file's own folder, one below the
// project's root, and that form stays right in every clone.
func databaseFolder(p *project.Project) string {
	folder := filepath.Dir(p.DBPath)
	switch rel, inside := p.Root.Rel(folder); {
	case !inside:
		return filepath.ToSlash(folder)
	case p.Repo == nil:
		return ""
	default:
		return "../" + rel
	}
}

func (f tomlServers) path() string { return f.Path }

func (f tomlServers) parse(content string) (settings tomlSettings, err error) {
	if err = toml.Unmarshal([]byte(content), &settings); err == nil {
		return settings, nil
	}
	line := 0
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = located.Position()
	}
	reason := strings.TrimPrefix(err.Error(), "toml: ")
	return settings, fault.New("HOST_CONFIG_INVALID", "%s", reason).At(f.Path, line).
		Hint("Correct the TOML, then run the command again.")
}

func (f tomlServers) add(content string) (string, error) {
	settings, err := f.parse(content)
	if err != nil {
		return "", err
	}
	if roots := settings.Sandbox.Roots; f.databaseFolder != "" && !slices.Contains(roots, f.databaseFolder) {
		if content, err = f.addRoot(content, roots); err != nil {
			return "", err
		}
	}
	switch {
	case settings.Servers.Comet == nil:
		return f.addServer(content)
	case !settings.Servers.Comet.isComet():
		return "", nameTaken(f.Path, 0)
	}
	return content, nil
}

func (f tomlServers) remove(original string) (string, error) {
	settings, err := f.parse(original)
	if err != nil {
		return "", err
	}
	content := original
	if settings.Servers.Comet != nil && settings.Servers.Comet.isComet() {
		if content, err = f.removeServer(content); err != nil {
			return "", err
		}
	}
	if i := slices.Index(settings.Sandbox.Roots, f.databaseFolder); i >= 0 {
		if content, err = f.removeRoot(content, slices.Delete(settings.Sandbox.Roots, i, i+1)); err != nil {
			return "", err
		}
	}
	if content != original && strings.TrimSpace(content) == "" {
		return "", nil
	}
	return content, nil
}

func (f tomlServers) addServer(content string) (string, error) {
	args := text.Encode(f.Args)
	block := "[" + serversTable + ".comet]\ncommand = \"comet\"\nargs = " + args + "\n"
	return tomlEdit{
		table:      serversTable,
		key:        "comet",
		value:      map[string]any{"command": "comet", "args": tomlList(f.Args)},
		candidates: []string{appendBlock(content, block)},
		byHand:     "Add a server `comet` with command \"comet\" and args " + args + " under " + serversTable,
	}.apply(f.Path, content)
}

func (f tomlServers) removeServer(content string) (string, error) {
	// A table is its header and the settings below it; comments after the last one belong to what follows.
	const (
		header      = `^[ \t]*\[mcp_servers\.comet\].*`
		commentLine = `(?:\n[ \t\r]*(?:#.*)?)`
		settingLine = `\n[ \t]*(?:[^\s#\[]|\[mcp_servers\.comet\.).*`
		table       = `(?m)` + blankLineBefore + header + `(?:` + commentLine + `*` + settingLine + `)*\n?`
	)
	return tomlEdit{
		table:      serversTable,
		key:        "comet",
		candidates: rewrites(content, table, erase),
		byHand:     "Delete the server `comet` under " + serversTable,
	}.apply(f.Path, content)
}

// rootsLine is the setting as comet writes it where the user has none.
func (f tomlServers) rootsLine() string {
	return rootsKey + " = [" + text.Encode(f.databaseFolder) + "]" + rootsNote
}

func (f tomlServers) addRoot(content string, roots []string) (string, error) {
	const (
		listOpening = rootsKey + `["']?\s*=\s*\[`
		tableHeader = `(?m)^[ \t]*\[[ \t"']*` + sandboxTable + `[^\r\n]*`
	)
	quoted, line, newline := text.Encode(f.databaseFolder), f.rootsLine(), text.Newline([]byte(content))
	inUsersList := rewrites(content, listOpening, func(opening string) string { return opening + quoted + ", " })
	inUsersTable := rewrites(content, tableHeader, func(header string) string { return header + newline + line })
	inNewTable := appendBlock(content, "["+sandboxTable+"]\n"+line+"\n")
	asDottedKey := sandboxTable + "." + line + newline + content
	return tomlEdit{
		table:      sandboxTable,
		key:        rootsKey,
		value:      tomlList(slices.Insert(roots, 0, f.databaseFolder)),
		candidates: slices.Concat(inUsersList, inUsersTable, []string{inNewTable, asDottedKey}),
		byHand:     "Add " + quoted + " to " + sandboxTable + "." + rootsKey,
	}.apply(f.Path, content)
}

func (f tomlServers) removeRoot(content string, rest []string) (string, error) {
	quoted := text.Encode(f.databaseFolder)
	line := regexp.QuoteMeta(f.rootsLine()) + `(?:\r?\n|\z)`
	element := `["']` + regexp.QuoteMeta(quoted[1:len(quoted)-1]) + `["'](?:\s*, ?)?`
	withoutTable := rewrites(content, `(?m)`+blankLineBefore+`^\[`+sandboxTable+`\]\r?\n`+line, erase)
	withoutLine := rewrites(content, `(?m)^(?:`+sandboxTable+`\.)?`+line, erase)
	withoutElement := rewrites(content, element, erase)
	return tomlEdit{
		table:      sandboxTable,
		key:        rootsKey,
		value:      tomlList(rest),
		candidates: slices.Concat(withoutTable, withoutLine, withoutElement),
		byHand:     "Delete " + quoted + " from " + sandboxTable + "." + rootsKey,
	}.apply(f.Path, content)
}
