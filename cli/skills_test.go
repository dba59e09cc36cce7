package cli

import (
	"encoding/json"
	"io"
	"path"
	"regexp"
	"strings"
	"testing"

	"comet/cli/hosts"
	"comet/engine/shell"
	"comet/engine/text"
)

func TestEveryCommandInTheSkillsParses(t *testing.T) {
	shown := regexp.MustCompile("(?m)`(comet [^`]+)`|^ *(comet [^`\n]+?)(?: <<'JSON'\n((?s:.*?))\n *JSON)?$")
	fence := regexp.MustCompile("(?s)```sh\n.*?```")
	count := 0
	for name, page := range hosts.Pages() {
		matches := shown.FindAllStringSubmatch(strings.Join(fence.FindAllString(page, -1), "\n"), -1)
		for _, match := range shown.FindAllStringSubmatch(page, -1) {
			if match[1] != "" {
				matches = append(matches, match)
			}
		}
		for _, match := range matches {
			count++
			line := match[1] + match[2]
			words, err := shell.Split(line)
			if err == nil {
				_, err = (&call{Process: Process{Args: words[1:], Stdout: io.Discard}}).parse()
			}
			if err != nil {
				t.Errorf("%s: %s: %v", name, line, err)
			}
			if match[3] != "" && !json.Valid([]byte(match[3])) {
				t.Errorf("%s: the input of %s is not JSON", name, line)
			}
		}
	}
	if count < 60 {
		t.Errorf("only %d commands were found", count)
	}
}

func TestSkillsArePortableAndSmall(t *testing.T) {
	pages, size := hosts.Pages(), 0
	for name, page := range pages {
		size += len(page)
		for _, link := range regexp.MustCompile(`\]\(([^)]+)\)`).FindAllStringSubmatch(page, -1) {
			if pages[path.Join(path.Dir(name), link[1])] == "" {
				t.Errorf("%s links to %s, which is not installed", name, link[1])
			}
		}
		if path.Base(name) != "SKILL.md" {
			continue
		}
		var header struct{ Name, Description string }
		parts := strings.SplitN(page, "---\n", 3)
		if len(parts) != 3 || text.YAML(name, []byte(parts[1]), &header) != nil {
			t.Errorf("%s has no front matter that can be read", name)
			continue
		}
		if header.Name != path.Dir(name) || header.Description == "" || len(header.Description) > 1024 {
			t.Errorf("%s has the front matter %+v", name, header)
		}
	}
	if size >= 25_000 {
		t.Errorf("the skills take %d bytes", size)
	}
	// Continuations and the probe name these.
	for _, skill := range []string{"open", "design", "build", "verify", "archive", "hotfix", "tweak", "classic"} {
		if pages["comet-"+skill+"/SKILL.md"] == "" {
			t.Errorf("there is no skill comet-%s", skill)
		}
	}
}
