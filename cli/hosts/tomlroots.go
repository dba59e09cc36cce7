package hosts

import (
	"regexp"
	"slices"
	"strings"

	"comet/engine/text"
)

// tomlRoot edits one entry of the folders that a sandbox may write.
type tomlRoot struct{ file, folder string }

const (
	sandboxTable = "sandbox_workspace_write"
	rootsKey     = "writable_roots"
	// rootsNote marks a line that is all comet's, unlike an element in the user's list.
	rootsNote = " # comet's database"
)

func (f tomlRoot) path() string { return f.file }

func (f tomlRoot) add(content string) (string, error) {
	settings, err := parseTOML(f.file, content)
	if err != nil || slices.Contains(settings.Sandbox.Roots, f.folder) {
		return content, err
	}
	return f.addRoot(content, settings.Sandbox.Roots)
}

func (f tomlRoot) remove(content string) (string, error) {
	settings, err := parseTOML(f.file, content)
	i := slices.Index(settings.Sandbox.Roots, f.folder)
	if err != nil || i < 0 {
		return content, err
	}
	return f.removeRoot(content, slices.Delete(settings.Sandbox.Roots, i, i+1))
}

// releasedRoots takes out of a project's file the roots that the first release put there, on this machine or
// on a teammate's. In a linked worktree or a fresh clone, they make every command in the sandbox fail.
type releasedRoots struct{ file, databaseFolder string }

func (f releasedRoots) path() string { return f.file }

func (f releasedRoots) add(content string) (string, error) { return f.remove(content) }

func (f releasedRoots) remove(content string) (string, error) {
	settings, err := parseTOML(f.file, content)
	if err != nil {
		return "", err
	}
	for _, root := range settings.Sandbox.Roots {
		if root != f.databaseFolder && !strings.Contains(root+"/", ".git/comet/") {
			continue
		}
		if content, err = (tomlRoot{f.file, root}).remove(content); err != nil {
			return "", err
		}
	}
	return content, nil
}

// rootsLine is the setting as comet writes it where the user has none.
func (f tomlRoot) rootsLine() string {
	return rootsKey + " = [" + text.Encode(f.folder) + "]" + rootsNote
}

func (f tomlRoot) addRoot(content string, roots []string) (string, error) {
	const (
		listOpening = rootsKey + `["']?\s*=\s*\[`
		tableHeader = `(?m)^[ \t]*\[[ \t"']*` + sandboxTable + `[^\r\n]*`
	)
	quoted, line, newline := text.Encode(f.folder), f.rootsLine(), text.Newline([]byte(content))
	inUsersList := rewrites(content, listOpening, func(opening string) string { return opening + quoted + ", " })
	inUsersTable := rewrites(content, tableHeader, func(header string) string { return header + newline + line })
	inNewTable := appendBlock(content, "["+sandboxTable+"]\n"+line+"\n")
	asDottedKey := sandboxTable + "." + line + newline + content
	return tomlEdit{
		table:      sandboxTable,
		key:        rootsKey,
		value:      tomlList(slices.Insert(roots, 0, f.folder)),
		candidates: slices.Concat(inUsersList, inUsersTable, []string{inNewTable, asDottedKey}),
		byHand:     "Add " + quoted + " to " + sandboxTable + "." + rootsKey,
	}.apply(f.file, content)
}

func (f tomlRoot) removeRoot(content string, rest []string) (string, error) {
	quoted := text.Encode(f.folder)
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
	}.apply(f.file, content)
}
