package text

import (
	"strings"
	"testing"
)

func TestConflictMarker(t *testing.T) {
	// The cases write "|" for a line break and "!" for a bar, to keep markers out of this file.
	for lines, want := range map[string]int{
		"a|<<<<<<< HEAD|b|=======|c|>>>>>>> topic":                    2,
		"\uFEFF<<<<<<< HEAD\r|b\r|=======\r|>>>>>>> 1a2b (Mend it)\r": 1,
		"```|<<<<<<<<<<<< ours|============|>>>>>>>>>>>> theirs|```":  2,
		"a|<<< HEAD|b|!!! base|===|c|>>> topic":                       2,
		"half resolved|=======|c|>>>>>>> topic":                       4,
		"half resolved|!!!!!!! base|c":                                2,
		"<<<<<<<|a":                                                   1,
		"Title|=======|text":                                          0,
		"Title|===|>>> 1 + 1|<<< reply":                               0,
		"    <<<<<<< HEAD|    =======|    >>>>>>> topic":              0,
		"`<<<<<<< HEAD` starts a conflict":                            0,
		">>>>>>> Banner <<<<<<<|!!!!!!!!|>>>>>>>":                     0,
	} {
		content := strings.NewReplacer("|", "\n", "!", "|").Replace(lines)
		if got := ConflictMarker([]byte(content)); got != want {
			t.Errorf("%q: got line %d, want %d", lines, got, want)
		}
	}
}
