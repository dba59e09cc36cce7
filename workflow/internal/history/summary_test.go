package history

import (
	"testing"

	"comet/engine/files"
	"comet/workflow/internal/docs"
)

func TestASummarySaysWhatWasDone(t *testing.T) {
	const both = "## Why\n\nExports are slow.\n\n## What Changes\n\n- Stream rows.\n- Drop the\n  cache\n\nMore.\n"
	for _, c := range []struct{ name, workflow, proposal, want string }{
		{"a", "hotfix", "# a\n\nPlural treats -1 as plural\n", "Fixed: Plural treats -1 as plural"},
		{"a", "hotfix", "# a\n\nFix the crash\n", "Fixed: the crash"},
		{"fix-export", "", both, "Fixed: Exports are slow."},
		{"a", "full", both, "Changed: Stream rows; Drop the cache"},
		{"a", "", "## 2. WHAT CHANGES\r\n\r\n### Core\r\n\r\n1) One\r\n2) Two\r\n", "Changed: One; Two"},
		{"a", "", "## What changes\nThese:\n\n* One\n", "Changed: These: One"},
		{"a", "", "---\nx: y\n---\n# Why not\n<!-- a\nb -->\n```\ncode\n```\nIt is slow.\n", "Addressed: It is slow."},
		{"a", "", "## Why\n\n<!-- The problem. -->\n", "Archived: a"},
	} {
		proposal := docs.Document{File: &files.File{Text: []byte(c.proposal)}}
		if got := Summary(proposal, c.name, c.workflow); got != c.want {
			t.Errorf("%q gives %q, want %q", c.proposal, got, c.want)
		}
	}
}
