package fault_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"comet/engine/host"
)

// notCodes are the names in the source that look like codes: variables of the environment, Git's own files, and
// the placeholder in a host's plug-in.
const notCodes = `^(COMET_|GITHUB_|CI_MERGE_REQUEST_|XDG_|PYTEST_|NODE_OPTIONS$|NO_COLOR$)` +
	`|^GIT_(DIR|COMMON|INDEX|PREFIX|WORK|AUTHOR|COMMITTER|CONFIG|TERMINAL|SSH)|_HEAD$|^(BISECT_LOG|MERGE_MSG)$` +
	`|^(VIRTUAL_ENV|CODEX_HOME|NOT_INSTALLED)$`

// codesInSource maps each code to a file that has it.
func codesInSource(t *testing.T, root fs.FS) map[string]string {
	codes := map[string]string{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (name == "fixtures" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, code := range codesIn(file) {
			codes[code] = name
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, variable := range host.SessionVariables() {
		delete(codes, variable.Name)
	}
	return codes
}

// codesIn counts any string in the form of a code, so that one passed through a
// helper is found too. A single word counts where it is plainly used as a code.
func codesIn(file *ast.File) (codes []string) {
	word := regexp.MustCompile(`^[A-Z]{3,}[A-Z_]*$`)
	words := regexp.MustCompile(`^[A-Z]+(_[A-Z]+)+$`)
	excluded := regexp.MustCompile(notCodes)
	note := func(expression ast.Node, certain bool) {
		literal, ok := expression.(*ast.BasicLit)
		if !ok {
			return
		}
		value := strings.Trim(literal.Value, `"`)
		if certain && word.MatchString(value) || words.MatchString(value) && !excluded.MatchString(value) {
			codes = append(codes, value)
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		note(node, file.Name.Name == "fault")
		switch node := node.(type) {
		case *ast.CallExpr:
			if called, ok := node.Fun.(*ast.SelectorExpr); ok && called.Sel.Name == "New" && len(node.Args) > 1 {
				note(node.Args[0], true)
			}
		case *ast.KeyValueExpr:
			if key, ok := node.Key.(*ast.Ident); ok && key.Name == "Code" {
				note(node.Value, true)
			}
		}
		return true
	})
	return codes
}

func TestEveryCodeIsDocumented(t *testing.T) {
	root := os.DirFS("../..")
	page, err := fs.ReadFile(root, "docs/errors.md")
	if err != nil {
		t.Fatal(err)
	}
	codes, listed := codesInSource(t, root), map[string]bool{}
	rows := regexp.MustCompile("(?m)^\\| `([A-Z_]+)` \\| [^|]+ \\| [^|]+ \\|")
	for _, row := range rows.FindAllStringSubmatch(string(page), -1) {
		if code := row[1]; codes[code] == "" || listed[code] {
			t.Errorf("docs/errors.md lists %s twice, or the source no longer has it", code)
		}
		listed[row[1]] = true
	}
	for code, file := range codes {
		if !listed[code] {
			t.Errorf("%s has %s: give it a row in docs/errors.md, or add it to notCodes", file, code)
		}
	}
}
