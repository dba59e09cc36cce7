package runners

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func recogniseCargo(words []string) int {
	subcommand := 1
	if len(words) > 1 && strings.HasPrefix(words[1], "+") {
		subcommand++
	}
	if programName(words[0]) != "cargo" || len(words) <= subcommand || !isOneOf(words[subcommand], "test", "t") {
		return 0
	}
	return subcommand + 1
}

// askCargo reads the text that cargo and libtest print anyway: stable Rust has no other form.
func askCargo(r *Run, c *call) reader {
	if hasFlag(c.args, "-q", "--quiet", "--no-run", "--list", "--format", "--message-format", "-h", "--help") {
		return nil
	}
	own, harness, separated := cutAt(c.args, "--")
	own, harness = slices.Clone(own), slices.Clone(harness)
	runsAll := hasFlag(own, "--no-fail-fast")
	if r.request.KeepGoing && !runsAll && r.setArgs(c, cargoArgs(append(own, "--no-fail-fast"), harness, separated)) {
		runsAll = true
	}
	narrowCargo(r, c)
	output := &cargoOutput{run: r, dir: c.dir, runsAll: runsAll}
	r.streams.watchers = append(r.streams.watchers, output.line)
	return output.report
}

func cargoArgs(own, harness []string, separated bool) []string {
	if !separated && len(harness) == 0 {
		return own
	}
	return slices.Concat(own, []string{"--"}, harness)
}

// narrowCargo names the wanted tests, or else the wanted files of tests/. Cargo adds such names to the user's own, so
// it is done only where the user has none.
func narrowCargo(r *Run, c *call) {
	own, harness, separated := cutAt(c.args, "--")
	filters := slices.Concat(
		operands(own, "-p", "--package", "--exclude", "-F", "--features", "-j", "--jobs", "--profile", "--target",
			"--target-dir", "--manifest-path", "--color", "--test", "--bin", "--example", "--bench"),
		operands(harness, "--test-threads", "--color"))
	if len(filters) > 0 || c.expands || hasFlag(harness, "--skip", "--exact") {
		return
	}
	if tests := r.wantedTests(); len(tests) > 0 {
		harness = slices.Concat(harness, []string{"--exact"})
		for _, test := range tests {
			// A documentation test's name holds a line number, which the report leaves out.
			if strings.Contains(unnumbered(test.Name), " ") || strings.HasPrefix(test.Name, "-") {
				return
			}
			harness = append(harness, unnumbered(test.Name))
		}
		r.Narrowed = r.setArgs(c, cargoArgs(own, harness, separated))
		return
	}
	choosesTargets := hasFlag(own, "--lib", "--bin", "--bins", "--test", "--example", "--examples",
		"--bench", "--benches", "--doc", "--tests", "--all-targets", "-p", "--package", "--manifest-path")
	declaresTargets := containsAny(contentOf(filepath.Join(c.dir, "Cargo.toml")), "[[test]]", "autotests", "[workspace")
	files := r.wantedFiles()
	if choosesTargets || declaresTargets || len(files) == 0 {
		return
	}
	own = slices.Clone(own)
	for _, file := range files {
		if filepath.Dir(file) != filepath.Join(c.dir, "tests") || !HoldsTests(file, []byte(contentOf(file))) {
			return
		}
		own = append(own, "--test="+strings.TrimSuffix(filepath.Base(file), ".rs"))
	}
	r.Narrowed = r.setArgs(c, cargoArgs(own, harness, separated))
}

// A crate is a package of the workspace.
type crate struct {
	// names are those of its package and of the targets that it declares, as in their binaries' names.
	names []string
	dir   string
}

type cargoManifest struct {
	Package, Lib struct{ Name string }
	Bin, Test    []struct{ Name string }
	Workspace    *struct{ Members []string }
}

func readCargoManifest(dir string) cargoManifest {
	var manifest cargoManifest
	// Cargo has reported a malformed one, and then ran nothing.
	_ = toml.Unmarshal([]byte(contentOf(filepath.Join(dir, "Cargo.toml"))), &manifest)
	return manifest
}

// findCrates returns the folder of the workspace that dir is in, and its packages.
func findCrates(dir string) (workspace string, crates []crate) {
	workspace = nearest(dir, "Cargo.toml")
	if workspace == "" {
		return dir, nil
	}
	folders := []string{workspace}
	for above := workspace; above != filepath.Dir(above); above = filepath.Dir(above) {
		manifest := readCargoManifest(above)
		if manifest.Workspace == nil {
			continue
		}
		workspace = above
		for _, member := range append(manifest.Workspace.Members, ".") {
			for _, file := range matchFiles(above, member+"/Cargo.toml") {
				folders = append(folders, filepath.Dir(file))
			}
		}
		break
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		manifest := readCargoManifest(folder)
		found := crate{dir: folder}
		targets := append(slices.Concat(manifest.Bin, manifest.Test), manifest.Package, manifest.Lib)
		for _, target := range targets {
			found.names = append(found.names, strings.ReplaceAll(target.Name, "-", "_"))
		}
		crates = append(crates, found)
	}
	return workspace, crates
}
