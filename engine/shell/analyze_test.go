package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// sampleFolder holds a.go, b.go, .hidden.go and the folder src.
func sampleFolder(tb testing.TB) string {
	dir := tb.TempDir()
	for _, name := range []string{"a.go", "b.go", ".hidden.go", "src/c.go"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

// commandLines maps each line to the paths that it writes, with a final "?" if part of it is unverified.
func commandLines() map[string]string {
	return map[string]string{
		"":                                       "",
		"cat a.go | grep -n x | head -3":         "",
		"ls 2>&1 >/dev/null; wc -l <a.go":        "",
		"echo 'rm a.go > b.go' # > c":            "",
		"git -C src status && git diff":          "",
		"git commit -m \"$(cat <<E\n> x\nE\n)\"": "",
		"sed -n 1,5p a.go; find . -name x":       "",
		"command -v rm":                          "",
		"git restore --staged a.go":              "",
		"comet sql 'SELECT 1 > 0'":               "",
		"sqlite3 x.db 'select 1;'":               "",

		"echo x > a.go 2>> 'b c'":                    "a.go|b c",
		"make &> log; ls >& log2":                    "log|log2|?",
		"{ echo a; echo b; } > out":                  "out",
		"cat > 新.go <<'E'\nrm b.go\nE":               "新.go",
		"cd src && touch d.go; cd ..; touch e.go":    "src/d.go|e.go",
		"(cd src; touch d.go); touch e.go":           "src/d.go|e.go",
		"cd src | cat; touch e.go":                   "e.go",
		"cd src & touch e.go":                        "e.go",
		"echo $(rm a.go) `rm b.go`":                  "a.go|b.go",
		"diff <(cd src; ls) b.go; rm a.go":           "a.go",
		"if true; then rm -f -- -x; fi":              "-x",
		"rm *.go":                                    "a.go|b.go",
		"rm '*.go' a\\ b":                            "*.go|a b",
		"touch src/{x,y}.go":                         "src/x.go|src/y.go",
		"touch ~/note":                               "home/note",
		"echo x | tee -a a.go b.go":                  "a.go|b.go",
		"cp a.go src":                                "src/a.go",
		"cp -t src a.go b.go":                        "src/a.go|src/b.go",
		"mv a.go z.go":                               "z.go|a.go",
		"ln -s /etc/hosts":                           "hosts",
		"sed -i s/a/b/ a.go b.go":                    "a.go|b.go",
		"sed -i '' -e s/a/b/ a.go":                   "a.go",
		"sed -Ei.bak s/a/b/ a.go":                    "a.go",
		"perl -pi -e s/a/b/ a.go":                    "a.go",
		"sort -o a.go b.go; dd if=a.go of=z":         "a.go|z",
		"sort -oa.go b.go":                           "a.go",
		"FOO=1 timeout 5 env A=b /bin/rm a.go":       "a.go",
		"bash -lc 'cd src && rm c.go'; rm a.go":      "src/c.go|a.go",
		"git -C src rm c.go; git checkout x -- a.go": "src/c.go|a.go",
		"git diff --output=d.patch":                  "d.patch",
		"comet check run a build -- tee a.go":        "a.go",
		"sqlite3 x.db 'delete from t'":               "x.db|?",
		"apply_patch <<'E'\n*** Add File: p.go\nE":   "p.go",

		"git restore -S a.go; install -d -m 755 x/y":                    "",
		"sqlite3 x.db 'PRAGMA table_info(t); pragma user_version'":      "",
		"sqlite3 -separator , x.db \"select ';drop'\" .tables":          "",
		"sqlite3 x.db <<E\n.mode csv\nwith q as (select 1) select 2\nE": "",
		"sqlite3 x.db 'PRAGMA user_version = 3'":                        "x.db|?",
		"sqlite3 x.db 'select 1' 'with q as (select 1) delete from t'":  "x.db|?",
		"sqlite3 x.db '.import a t'":                                    "x.db|?",
		"git restore -SW a.go":                                          "a.go",
		"git checkout src/c.go; git checkout HEAD~ a.go":                "src/c.go|a.go",
		"git checkout src; git checkout -b a.go main":                   "?",
		"chmod -x a.go; chmod -R u+w b.go":                              "a.go|b.go",
		"gofmt -l -w . a.go":                                            ".|a.go|?",
		"go fmt ./src/...":                                              "src|?",
		"npx -y prettier@3 --write 'src/**/*.ts'":                       "src|?",
		"python3 -m black -l 100 src; cargo fmt":                        "src|.|?",
		"go get -u; npm install left-pad":                               "go.mod|package.json|?",
		"curl -so /dev/null x; curl -o a.go x":                          "a.go|?",
		"gofmt -l .; black --check .; cargo fmt -- --check; eslint .":   "?",
		"npm install; npm i -g x; go mod download; go mod tidy -diff":   "?",

		"go test ./...":                "?",
		"./cat a.go":                   "?",
		"$EDITOR a.go":                 "?",
		"echo x > \"$OUT\"":            "?",
		"cd \"$DIR\" && rm a.go":       "?",
		"pushd src; popd; rm a.go":     "?",
		"find . -delete":               "?",
		"ls | xargs rm":                "?",
		"awk '{print > \"f\"}' a.go":   "?",
		"perl -Mstrict -e 'unlink 1'":  "?",
		"git stash pop":                "?",
		"bash <<'E'\nrm a.go\nE":       "?",
		"echo 'an unclosed quote > a":  "?",
		"python3 -c 'print(1)' > a.go": "a.go|?",
	}
}

func TestAnalyze(t *testing.T) {
	dir := sampleFolder(t)
	for line, want := range commandLines() {
		effects := Analyze(line, dir, filepath.Join(dir, "home"))
		var got []string
		for _, write := range effects.Writes {
			rel, _ := filepath.Rel(dir, write.Path)
			got = append(got, filepath.ToSlash(rel))
		}
		if len(effects.Unverified) > 0 {
			got = append(got, "?")
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", line, strings.Join(got, "|"), want)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	dir := sampleFolder(f)
	for line := range commandLines() {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		effects := Analyze(line, dir, dir)
		for _, write := range effects.Writes {
			if !filepath.IsAbs(write.Path) || strings.Contains(write.Path, unknown) {
				t.Errorf("%q writes %q", line, write.Path)
			}
		}
		// Whatever follows, a write that comes first is seen, or the line is owned up to as unverified.
		both := Analyze("touch first\n"+line, dir, dir)
		seen := len(both.Writes) > 0 && filepath.Base(both.Writes[0].Path) == "first"
		if !seen && len(both.Unverified) == 0 {
			t.Errorf("%q hides the write before it", line)
		}
	})
}

func TestPatchPaths(t *testing.T) {
	for _, test := range []struct {
		patch string
		want  []string
	}{
		{"", nil},
		{
			"*** Begin Patch\n*** Add File: a b.go\n+x\n*** Delete File: /abs/旧.go\n*** End Patch",
			[]string{"a b.go", "/abs/旧.go"},
		},
		{
			"*** Begin Patch\r\n*** Update File: a.go\r\n*** Move to: ../b.go\r\n@@\r\n-x\r\n+y\r\n",
			[]string{"a.go", "../b.go"},
		},
		{
			"*** Add File: notes.md\n+*** Delete File: quoted.go\n  *** Update File: indented.go  \n",
			[]string{"notes.md", "indented.go"},
		},
	} {
		if got := PatchPaths(test.patch); !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.patch, got, test.want)
		}
	}
}

func FuzzPatchPaths(f *testing.F) {
	f.Add("*** Begin Patch\n*** Update File: a.go\n@@\n-x", "*** Delete File: b.go\n")
	f.Fuzz(func(t *testing.T, before, added string) {
		// No text before a header hides it, and a file's added lines name no path.
		patch := before + "\n*** Add File: last.go\n+" + strings.ReplaceAll(added, "\n", "\n+")
		if paths := PatchPaths(patch); len(paths) == 0 || paths[len(paths)-1] != "last.go" {
			t.Errorf("%q gives %q", patch, paths)
		}
	})
}
