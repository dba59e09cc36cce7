package testcode_test

import (
	"slices"
	"testing"

	"comet/engine/git"
	"comet/engine/project"
	"comet/workflow/internal/testcode"
)

func blob(name, id string) git.Blob { return git.Blob{Path: name, Mode: "100644", ID: id} }

func TestDifferences(t *testing.T) {
	executable := git.Blob{Path: "mode", Mode: "100755", ID: "1"}
	old := testcode.TreeOf([]git.Blob{blob("same", "1"), blob("gone", "1"), blob("edited", "1"), blob("mode", "1")})
	current := testcode.TreeOf([]git.Blob{blob("same", "1"), blob("added", "1"), blob("edited", "2"), executable})
	differing := current.Differences(old)
	if !slices.Equal(differing, []string{"added", "edited", "gone", "mode"}) {
		t.Fatalf("got %v", differing)
	}
	for _, name := range differing {
		old.Take(name, current)
	}
	if left := current.Differences(old); left != nil {
		t.Errorf("after taking them: %v", left)
	}
}

func TestAFileAltersOneHalfOfTheDigests(t *testing.T) {
	config := &project.Config{}
	config.Checks.Verify = project.Commands{{Argv: []string{"sh", "./check.sh"}, Cwd: "web"}}
	roles := testcode.RolesIn(config)
	empty := roles.Digests(testcode.Tree{})
	for name, withTests := range map[string]bool{
		"cart.go": false, "cart_test.go": true, "testdata/cart.json": true, "package.json": true,
		"web/check.sh": true, "check.sh": false,
	} {
		got := roles.Digests(testcode.TreeOf([]git.Blob{blob(name, "1")}))
		if (got.Tests != empty.Tests) != withTests || (got.Source != empty.Source) == withTests {
			t.Errorf("%s: got %+v from %+v", name, got, empty)
		}
	}
}
