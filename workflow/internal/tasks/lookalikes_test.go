package tasks

import (
	"strings"
	"testing"
)

func expectEach(t *testing.T, want string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if got := strings.TrimPrefix(describe("- [x] a\n\n"+line+"\n"), "1:x:a"); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestAnOpenBoxThatLeadsALineBlocks(t *testing.T) {
	expectEach(t, " | TASK_NOT_LIST_ITEM@3!",
		"- 1.2 [ ] x", "1.2 [ ] x", "- T001 [ ] x", "a) [ ] x", "(iv) [ ] x", "一、[ ] 写", "- **Step 3:** [ ] x",
		"- **[ ]** x", "- *[ ] x*", "- __[ ]__ x", "- <b>[ ]</b> x", "- 🚧 [ ] x", "◦ [ ] x",
		"### [ ] x", "## Task 2: [ ] x", "[ ] x", "> [ ] x", "[ ]x", "[ ]", "[  ] x", "- 1.2 [] x", "- []写",
		"-\u00a0[ ]\u00a0x", "- \u00a0[ ] x", "-\u00a0[\u00a0]\u00a0x", "\u200b- [ ] x", "- \u200b[ ] x",
		"-\u2060 [\uFEFF ] x", "-&nbsp;[&nbsp;] x", `- \[ \] x`, "- &#91; &#93; x", "- ［ ］ x",
		"\x1b[32m- [ ] x\x1b[0m", "- \x1b[1;33m[ ]\x1b[m x",
		"☐ x", "- ☐ x", "- ⬜\uFE0F x", "□ x", "- &#9744; x",
		"| 1.2 | [ ] | x |", "| x | ☐ |", "x | [ ]", "| [x] | [ ] |", "| - [ ] x |",
		`- <input type="checkbox"> x`, `<li><INPUT disabled type=checkbox /> x</li>`,
	)
}

func TestADoubtfulBoxDrawsAWarning(t *testing.T) {
	expectEach(t, " | TASK_NOT_LIST_ITEM@3",
		"Write the docs [ ]", "A [ ] marks open work.", "[] x", "【】写",
		"- Frontend: [ ] x", "Legend: [x] done, [ ] open", "[ ] = open", "- `[ ]` x",
		"- ~~[ ] x~~", "### [x] x", "- 1.2 [x] x", "[-] x", "| tags | [] |", "- [x](a.md), then [ ] x",
	)
}

func TestProseIsLeftAlone(t *testing.T) {
	expectEach(t, "",
		"Tick `- [ ]` when done, or ``[ ] `x` ``.", `Write "[ ]" first.`, "It returns [] if empty.", "- []byte is slow",
		"- a[ ] and x[] are arrays", "[]", "tags: []", "[1] Knuth", "[x](docs/x.md)", "[x]: https://a.example",
		"![](a.png)", "- [![](a.png)](b)", "[](a.md)", "| [x] | done |", "- 【重要】说明", "R&D <input type=text>",
		"| `[]` | `string[]` |", "- Use `<input type=\"checkbox\">`",
	)
}
