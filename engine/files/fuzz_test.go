package files

import (
	"slices"
	"strings"
	"testing"
)

func FuzzClean(f *testing.F) {
	for _, seed := range []string{`a\b/../文 件.go`, "a/../../b", `C:\a`, "./a//b/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		cleaned, err := Clean(name)
		if err != nil {
			return
		}
		if again, err := Clean(cleaned); again != cleaned || err != nil || cleaned[0] == '/' ||
			slices.Contains(strings.Split(cleaned, "/"), "..") {
			t.Errorf("got %q, and then %q, %v", cleaned, again, err)
		}
	})
}
