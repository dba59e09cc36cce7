// Package testcode tells tests from source, and finds a test's code in its file.
package testcode

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"path"
	"slices"

	"comet/engine/git"
	"comet/engine/project"
	"comet/workflow/internal/runners"
)

// Tree is a version of the source: each file by its path from the project root.
type Tree map[string]git.Blob

// TreeOf indexes blobs.
func TreeOf(blobs []git.Blob) Tree {
	tree := make(Tree, len(blobs))
	for _, blob := range blobs {
		tree[blob.Path] = blob
	}
	return tree
}

// Differences names, in order, the files that only one of the two trees has, or has otherwise.
func (t Tree) Differences(other Tree) (names []string) {
	for name, blob := range t {
		if other[name] != blob {
			names = append(names, name)
		}
	}
	for name := range other {
		if _, shared := t[name]; !shared {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Take makes a file as it is in another tree, which may lack it.
func (t Tree) Take(name string, from Tree) {
	if blob, present := from[name]; present {
		t[name] = blob
	} else {
		delete(t, name)
	}
}

// Roles says what each file of a project is for.
type Roles struct {
	tests []project.Pattern
	// scripts are the files that the pins name.
	scripts []string
}

// RolesIn reads the roles from a configuration.
func RolesIn(config *project.Config) Roles {
	roles := Roles{tests: config.Tests}
	for _, pin := range slices.Concat(config.Checks.Build, config.Checks.Verify) {
		for _, word := range pin.Argv {
			roles.scripts = append(roles.scripts, path.Join(pin.Cwd, word))
		}
	}
	return roles
}

// IsTest reports whether a file is a test, or a helper or data of tests.
func (r Roles) IsTest(name string) bool {
	if len(r.tests) == 0 {
		return runners.IsTestFile(name)
	}
	return slices.ContainsFunc(r.tests, func(p project.Pattern) bool { return p.Matches(name) })
}

// TestFiles returns the paths of the tests among blobs, never as nil.
func (r Roles) TestFiles(blobs []git.Blob) []string {
	paths := []string{}
	for _, blob := range blobs {
		if r.IsTest(blob.Path) {
			paths = append(paths, blob.Path)
		}
	}
	return paths
}

// IsSettings reports whether a file decides which tests run.
func (r Roles) IsSettings(name string) bool {
	return runners.IsSettingsFile(name) || slices.Contains(r.scripts, name)
}

// GoesWithTests reports whether a replay takes a file's new version. Settings do, or a new test that
// only needs a new library would seem to need the change.
func (r Roles) GoesWithTests(name string) bool { return r.IsTest(name) || r.IsSettings(name) }

// Digests identify the two halves of a tree.
type Digests struct {
	Source string `db:"source"`
	Tests  string `db:"tests"`
}

// Digests hashes a tree.
func (r Roles) Digests(t Tree) Digests {
	source, tests := sha256.New(), sha256.New()
	for _, name := range slices.Sorted(maps.Keys(t)) {
		half := source
		if r.GoesWithTests(name) {
			half = tests
		}
		_, _ = io.WriteString(half, name+"\x00"+t[name].Mode+t[name].ID+"\x00") // a hash never fails
	}
	return Digests{hex.EncodeToString(source.Sum(nil)), hex.EncodeToString(tests.Sum(nil))}
}
