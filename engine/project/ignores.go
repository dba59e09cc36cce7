package project

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"comet/engine/files"
)

// ignoreRule is a line of a .gitignore. One that ends in a slash is taken for files too.
type ignoreRule struct {
	folder  string // that holds the file, from the repository's top
	glob    string
	negated bool
}

func parseIgnores(folder, content string) []ignoreRule {
	var rules []ignoreRule
	for line := range strings.Lines(content) {
		glob, negated := strings.CutPrefix(strings.TrimRight(line, "/ \r\n"), "!")
		if glob == "" || glob[0] == '#' {
			continue
		}
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		if inside, found := strings.CutSuffix(glob, "/**"); found { // for Git, that is not the folder itself
			glob = inside + "/**/*"
		}
		rules = append(rules, ignoreRule{folder, strings.TrimPrefix(glob, "/"), negated})
	}
	return rules
}

// isIgnored judges a path whose folder is not ignored. The last rule that matches decides.
func isIgnored(rules []ignoreRule, name string) bool {
	for _, rule := range slices.Backward(rules) {
		below := strings.TrimPrefix(name, rule.folder+"/")
		if doublestar.MatchUnvalidated(rule.glob, below) {
			return !rule.negated
		}
	}
	return false
}

// outerIgnores returns the repository's rules that stand outside the project's root.
func (p *Project) outerIgnores() []ignoreRule {
	if p.Repo == nil {
		return nil
	}
	exclude, _ := files.Dir(p.Repo.CommonDir).Read("info/exclude", files.MaxSettings)
	rules, folder := parseIgnores(".", string(exclude)), "."
	for _, name := range p.foldersFromTop() {
		content, _ := files.Dir(p.Repo.Top).Read(path.Join(folder, ".gitignore"), files.MaxSettings)
		rules = append(rules, parseIgnores(folder, string(content))...)
		folder = path.Join(folder, name)
	}
	return rules
}

// foldersFromTop names each folder on the way from the worktree's top to the root.
func (p *Project) foldersFromTop() []string {
	return strings.FieldsFunc(p.Prefix(), func(r rune) bool { return r == '/' })
}
