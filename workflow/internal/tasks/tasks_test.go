package tasks

import (
	"fmt"
	"strings"
	"testing"

	"comet/engine/fault"
)

// describe writes each task as line:mark:text, then each issue as CODE@line, with ! if it blocks.
func describe(source string) string {
	list, err := Parse("tasks.md", []byte(source))
	if err != nil {
		return fmt.Sprintf("error %s@%d", fault.From(err).Code, fault.From(err).Line)
	}
	var parts []string
	for _, task := range list.Tasks {
		mark := ""
		if task.Completed {
			mark = "x"
		}
		parts = append(parts, fmt.Sprintf("%d:%s:%s", task.Line, mark, task.Text))
	}
	for _, issue := range list.Issues {
		part := fmt.Sprintf("%s@%d", issue.Code, issue.Line)
		if !issue.Warning {
			part += "!"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " | ")
}

func samples() [][2]string {
	return [][2]string{
		{"- [X] a\n\t- [ ] b\n\n7) [ ] c", "1:x:a | 2::b | 4::c"},
		{"- [ ] a\r- [x] b\r", "1::a | 2:x:b"},
		{"> - [ ] quoted", "1::quoted"},
		{"- [ ] wrapped\n  over two lines", "1::wrapped over two lines"},
		{"- [ ]中文\n- [x]\u3000完成", "1::中文 | 2:x:完成"},
		{"- [] a\n- [✓] b", "1::a | 2::b | TASK_MARK_UNKNOWN@1 | TASK_MARK_UNKNOWN@2"},
		{"- [1](link.md)\n- [docs] are here\n- a", ""},
		{"- [ ](optional) a\n- [x][P1] b", "1::(optional) a | 2:x:[P1] b"},
		{"- [ ] mention `<!-- comet-task:x y -->`", "1::mention `<!-- comet-task:x y -->`"},
		{"~~~\n- [ ] a\n~~~\n<!--\n- [ ] b\n-->", "TASK_HIDDEN@2 | TASK_HIDDEN@5"},
		{"````\n- [ ] a\n```\n", "TASK_FENCE_UNCLOSED@1!"},
		{"<!-- later\n- [ ] a\n", "TASK_FENCE_UNCLOSED@1!"},
		{"- [x] a\n\n```\nno box in here", "1:x:a"},
		{"Tasks\n\n    - [ ] indented as code", "TASK_NOT_LIST_ITEM@3!"},
		{"- [x] a\n-[ ] b", "1:x:a -[ ] b | TASK_NOT_LIST_ITEM@2!"},
		{"- 【 】 全角", "TASK_NOT_LIST_ITEM@1!"},
		{"- [x] a\n- [ ]\n", "error TASK_INVALID@2"},
		{"- [ ] a <!-- comet-task:x --> b", "error TASK_INVALID@1"},
		{"- [ ] a <!-- comet-task:x -->\n- [ ] b <!--comet-task:x-->", "error TASK_ID_DUPLICATE@2"},
		{"- [x](docs/x.md) is a link\n- [X](#top)\n- [x](<a b> 'c')\n- [x](https://a.example)", ""},
		{"- [x][Ref] a\n- [x][] b\n- [x]: https://a.example \"A\"\n\n[ref]: a.md", ""},
		{"- [x](optional) a\n- [x](1.2) b\n- [x]: done", "1:x:(optional) a | 2:x:(1.2) b | 3:x:: done"},
		{"- [ ](a.go) b\n- [x](a.go) c <!-- comet-task:c -->", "1::(a.go) b | 2:x:(a.go) c"},
		{"<<<<<<< HEAD\n- [x] a\n=======\n- [x] b\n>>>>>>> topic", "error CONFLICT_MARKERS@1"},
		{"Tasks\n=======\n- [x] a", "3:x:a"},
		{"```\n### [ ] a", "TASK_FENCE_UNCLOSED@1!"},
		{"```\n[ ] a\nx = [ ]\n[]\n[1] b\n```", "TASK_HIDDEN@2"},
		{"- [x] a - [ ] b", "1:x:a - [ ] b | TASK_NOT_LIST_ITEM@1"},
		{strings.Repeat("> ", 1000) + "- [ ] a", "error TOO_LARGE@1"},
	}
}

func TestParse(t *testing.T) {
	for _, sample := range samples() {
		if got := describe(sample[0]); got != sample[1] {
			t.Errorf("%.80q\n got %s\nwant %s", sample[0], got, sample[1])
		}
	}
}

func TestWarningsNeverCrowdOutABlockingIssue(t *testing.T) {
	list, err := Parse("tasks.md", []byte(strings.Repeat("- [~] a\n", 100)+"\n```\n- [ ] hidden\n"))
	if err != nil || len(list.Issues) > maxIssues+1 || len(fault.Blocking(list.Issues)) != 1 {
		t.Errorf("%+v, %v", list, err)
	}
}

// FuzzEdits checks that comet's own edits leave a file that means what was intended.
func FuzzEdits(f *testing.F) {
	for _, sample := range samples() {
		f.Add(sample[0])
	}
	f.Add("- [ ] an odd ` tick\n- [ ] a hard break  \n  here\n")
	f.Add("- [ ] an open <!-- comment\n- [ ] a heading\n  ---\n- # [ ] closed #\n")
	f.Fuzz(func(t *testing.T, source string) {
		list, err := Parse("tasks.md", []byte(source))
		if err != nil {
			if fault.From(err).Line == 0 {
				t.Fatalf("no line in %v", err)
			}
			return
		}
		withIDs := list.AssignIDs([]byte(source))
		named, err := Parse("tasks.md", withIDs)
		if err != nil || named.NeedsIDs() || len(named.Tasks) != len(list.Tasks) ||
			named.Completed() != list.Completed() {
			t.Fatalf("with IDs: %+v, %v", named, err)
		}
		ticked, err := Parse("tasks.md", Mark(withIDs, named.Tasks, func(Task) string { return "x" }))
		if err != nil || ticked.Completed() != len(list.Tasks) || ticked.Revision != named.Revision {
			t.Fatalf("ticked: %+v, %v", ticked, err)
		}
	})
}
