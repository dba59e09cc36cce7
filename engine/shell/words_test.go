package shell

import (
	"slices"
	"testing"

	"comet/engine/text"
)

func FuzzSplit(f *testing.F) {
	f.Add(`go test "./my dir/..." -run 'A|B' a\ b`)
	f.Add("make && echo $HOME")
	f.Fuzz(func(t *testing.T, line string) {
		argv, err := Split("run " + line)
		if err != nil {
			return
		}
		if again, err := Split(text.Command(argv...)); err != nil || !slices.Equal(again, argv) {
			t.Errorf("%q comes back as %q: %v", argv, again, err)
		}
	})
}
