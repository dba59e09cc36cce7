package ui

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite assets/recipes.json from docs/sql.md")

func scripts(t *testing.T) map[string]string {
	t.Helper()
	sources := map[string]string{}
	err := fs.WalkDir(Assets(), "js", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(Assets(), path)
		sources[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

type recipe struct {
	Title string `json:"title"`
	SQL   string `json:"sql"`
}

func documentedRecipes(t *testing.T) (recipes []recipe) {
	t.Helper()
	page, err := os.ReadFile("../docs/sql.md")
	if err != nil {
		t.Fatal(err)
	}
	headingAndQuery := regexp.MustCompile("(?s)\n### ([^\n]+)\n.*?```sql\n(.*?)\n```")
	for _, match := range headingAndQuery.FindAllStringSubmatch(string(page), -1) {
		recipes = append(recipes, recipe{match[1], match[2]})
	}
	return recipes
}

func TestConsoleOffersTheDocumentedRecipes(t *testing.T) {
	want := documentedRecipes(t)
	if *update {
		encoded, _ := json.MarshalIndent(want, "", "  ")
		if err := os.WriteFile("assets/recipes.json", append(encoded, '\n'), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var got []recipe
	content, err := os.ReadFile("assets/recipes.json")
	if err != nil || json.Unmarshal(content, &got) != nil || len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("assets/recipes.json differs from docs/sql.md (%v): run `go test ./ui -update`", err)
	}
}

func TestEveryTextHasItsChinese(t *testing.T) {
	const literal = `"((?:[^"\\]|\\.)*)"`
	sources, chinese, used := scripts(t), map[string]string{}, map[string]bool{}
	pair := regexp.MustCompile(literal + `: ` + literal)
	for path, source := range sources {
		if !strings.HasPrefix(path, "js/zh/") {
			continue
		}
		for _, match := range pair.FindAllStringSubmatch(source, -1) {
			if chinese[match[1]] != "" {
				t.Errorf("js/zh translates %q twice", match[1])
			}
			chinese[match[1]] = match[2]
		}
	}
	call, placeholder := regexp.MustCompile(`\bt\(\s*`+literal), regexp.MustCompile(`\{\w+\}`)
	names := func(text string) []string { return slices.Sorted(slices.Values(placeholder.FindAllString(text, -1))) }
	for path, source := range sources {
		for _, match := range call.FindAllStringSubmatch(source, -1) {
			english := match[1]
			used[english] = true
			if chinese[english] == "" || !slices.Equal(names(english), names(chinese[english])) {
				t.Errorf("%s: js/zh lacks %q, or one of its {names}", path, english)
			}
		}
	}
	for _, recipe := range documentedRecipes(t) {
		used[recipe.Title] = true
	}
	for english := range chinese {
		if !used[english] {
			t.Errorf("js/zh translates %q, which nothing says", english)
		}
	}
}

func TestOnlyRenderedMarkdownBecomesMarkup(t *testing.T) {
	sink := regexp.MustCompile(`innerHTML|outerHTML|insertAdjacentHTML|setHTML|document\.write|srcdoc|` +
		`DOMParser|createContextualFragment`)
	var found []string
	for path, source := range scripts(t) {
		for range sink.FindAllString(source, -1) {
			found = append(found, path)
		}
	}
	if !slices.Equal(found, []string{"js/parts/markdown.js"}) {
		t.Errorf("markup is parsed in %v", found)
	}
}

func TestRender(t *testing.T) {
	render := func(page Page) string {
		var out strings.Builder
		if err := Render(&out, page); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	const name = `secret"><b>`
	out := render(Page{Project: name})
	leaks := strings.Contains(out, "secret") || strings.Contains(out, "<script")
	if leaks || !strings.Contains(out, "comet workbench") {
		t.Errorf("a stranger should learn only how to sign in:\n%s", out)
	}
	out = render(Page{Project: name, SignedIn: true})
	if strings.Contains(out, "<b>") || !strings.Contains(out, "secret") || !strings.Contains(out, "main.js") {
		t.Errorf("the shell should name the project as text, and start the script:\n%s", out)
	}
	for _, match := range regexp.MustCompile(`"/assets/(?:`+Digest()+`/)?([^"]+)"`).FindAllStringSubmatch(out, -1) {
		if _, err := fs.Stat(Assets(), match[1]); err != nil {
			t.Error(err)
		}
	}
}
