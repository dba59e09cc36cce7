package system

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// each is what Linux, macOS and Windows answer.
type each[T comparable] struct{ linux, macOS, windows T }

func (want each[T]) check(t *testing.T, input string, decide func(System) T) {
	t.Helper()
	if got := (each[T]{decide(Linux), decide(MacOS), decide(Windows)}); got != want {
		t.Errorf("%s: got %+v, want %+v", input, got, want)
	}
}

// The rows for Windows follow Microsoft's "Naming Files, Paths, and Namespaces", and MSYS2's "Filesystem Paths".
func TestAbsolutePaths(t *testing.T) {
	folders := map[System]string{Linux: "/p", MacOS: "/p", Windows: `C:\p`}
	for name, want := range map[string]each[string]{
		"src/../a.js":       {"/p/src/../a.js", "/p/src/../a.js", `C:\p\src\..\a.js`},
		`src\a.js`:          {`/p/src\a.js`, `/p/src\a.js`, `C:\p\src\a.js`},
		"/tmp/a":            {"/tmp/a", "/tmp/a", `C:\tmp\a`},
		"/c/Users/me":       {"/c/Users/me", "/c/Users/me", `C:\Users\me`},
		"/d":                {"/d", "/d", `D:\`},
		"/d:/work":          {"/d:/work", "/d:/work", `D:\work`},
		"/cygdrive/d/work":  {"/cygdrive/d/work", "/cygdrive/d/work", `D:\work`},
		"D:/work":           {"/p/D:/work", "/p/D:/work", `D:\work`},
		"c:a.js":            {"/p/c:a.js", "/p/c:a.js", `C:\p\a.js`},
		"D:a.js":            {"/p/D:a.js", "/p/D:a.js", `D:\a.js`},
		"//host/share/a":    {"//host/share/a", "//host/share/a", `\\host\share\a`},
		`\\?\D:\work`:       {`/p/\\?\D:\work`, `/p/\\?\D:\work`, `D:\work`},
		`\\?\UNC\host\disk`: {`/p/\\?\UNC\host\disk`, `/p/\\?\UNC\host\disk`, `\\host\disk`},
	} {
		want.check(t, name, func(s System) string { return s.Abs(folders[s], name) })
	}
	if got := Windows.Abs(`\\host\share\p`, `\tmp`); got != `\\host\share\tmp` {
		t.Errorf("the root of a share is %s", got)
	}
	for name, want := range map[string]each[bool]{
		"a": {}, "C:a": {}, `C:\a`: {windows: true}, "/usr/bin": {true, true, false}, "/c/a": {true, true, true},
	} {
		want.check(t, name, func(s System) bool { return s.IsAbs(name) })
	}
}

func TestDevices(t *testing.T) {
	everywhere, onWindows := each[bool]{true, true, true}, each[bool]{windows: true}
	for name, want := range map[string]each[bool]{
		"/dev/null": everywhere, "/dev/stderr": everywhere, "/dev/fd/3": everywhere,
		"nul": onWindows, "NUL:": onWindows, `src\nul`: onWindows, `\\.\NUL`: onWindows, "CON": onWindows,
		"null": {}, "nul.js": {}, "src/con": {}, `C:\dev\app`: {}, "/dev/shm/a": {},
	} {
		want.check(t, name, func(s System) bool { return s.IsDevice(name) })
	}
}

func TestProgramNames(t *testing.T) {
	for word, want := range map[string]each[string]{
		"/usr/bin/git":       {"git", "git", "git"},
		"git.exe":            {"git", "git", "git"},
		"RM":                 {"RM", "rm", "rm"},
		"npm.cmd":            {"npm.cmd", "npm.cmd", "npm"},
		"python3.12":         {"python3.12", "python3.12", "python3.12"},
		`C:\tools\Comet.EXE`: {`C:\tools\Comet.EXE`, `c:\tools\comet`, "comet"},
	} {
		want.check(t, word, func(s System) string { return s.Program(word) })
	}
}

func TestWhatEachSystemOffers(t *testing.T) {
	each[string]{"python3", "python3", "python"}.check(t, "Python", System.Python)
	each[bool]{true, true, false}.check(t, "syncing a folder", System.SyncsFolders)
	each[bool]{windows: true}.check(t, "within cmd.exe's limit", func(s System) bool { return s.CommandRoom() < 8191 })
	for number, want := range map[syscall.Errno]each[bool]{28: {true, true, false}, 112: {windows: true}, 2: {}} {
		want.check(t, number.Error(), func(s System) bool { return s.IsDiskFull(&fs.PathError{Err: number}) })
	}
}

// Apple's APFS guide: the usual volume keeps a name's case and normalization, and ignores both in a lookup.
func TestAFolderHasOneSpelling(t *testing.T) {
	disk := map[string][]string{
		"/": {"Users", "both", "Both"}, "/Users/": {"Rene\u0301e"}, "/Users/Rene\u0301e/": {"Shop"},
	}
	for typed, onMac := range map[string]string{
		"/users/ren\u00e9e/shop": "/Users/Rene\u0301e/Shop",
		"/Both":                  "/Both",
		"/BOTH/unlisted":         "/both/unlisted",
		"/":                      "/",
	} {
		each[string]{typed, onMac, typed}.check(t, typed, func(s System) string {
			return s.respell(typed, func(folder string) []string { return disk[folder] })
		})
	}
}

func TestRespellingReadsRealFolders(t *testing.T) {
	if Current == Windows {
		t.Skip("these are not Windows's paths")
	}
	top := t.TempDir()
	if err := os.Mkdir(filepath.Join(top, "Shop"), 0o777); err != nil {
		t.Fatal(err)
	}
	if got := MacOS.respell(top+"/shop", namesIn); got != top+"/Shop" {
		t.Errorf("got %s", got)
	}
}
