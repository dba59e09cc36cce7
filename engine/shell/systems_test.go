package shell

import (
	"slices"
	"strings"
	"testing"

	"comet/engine/system"
)

// summary lists the writes, then "?" if anything is unverified and "comet" if that runs.
func summary(effects Effects) string {
	var found []string
	for _, write := range effects.Writes {
		found = append(found, write.Path)
	}
	if len(effects.Unverified) > 0 {
		found = append(found, "?")
	}
	if len(effects.Comet) > 0 {
		found = append(found, "comet")
	}
	return strings.Join(found, "|")
}

func TestAPOSIXShellOnEachSystem(t *testing.T) {
	for line, want := range map[string]struct{ linux, macOS, gitBash string }{
		"git status 2>/dev/null":        {},
		"ls 2>nul":                      {"/p/nul", "/p/nul", ""},
		"echo > /c/Users/me/a":          {"/c/Users/me/a", "/c/Users/me/a", `C:\Users\me\a`},
		"cd /d/work && touch a":         {"/d/work/a", "/d/work/a", `D:\work\a`},
		`echo > src\a.js`:               {"/p/srca.js", "/p/srca.js", `C:\p\srca.js`},
		`echo > "src\a.js"`:             {`/p/src\a.js`, `/p/src\a.js`, `C:\p\src\a.js`},
		"/usr/bin/rm a":                 {"/p/a", "/p/a", `C:\p\a`},
		"RM a":                          {"?", "/p/a", `C:\p\a`},
		"git.exe status; comet.exe map": {"comet", "comet", "comet"},
		"bin/git status":                {"?", "?", "?"},
	} {
		got := want
		got.linux = summary(Shell{System: system.Linux}.Analyze(line, "/p", "/h"))
		got.macOS = summary(Shell{System: system.MacOS}.Analyze(line, "/p", "/h"))
		got.gitBash = summary(Shell{System: system.Windows}.Analyze(line, `C:\p`, `C:\h`))
		if got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

// The rows follow about_Redirection, about_Quoting_Rules and about_Special_Characters.
func TestPowerShell(t *testing.T) {
	for line, want := range map[string]string{
		`dir 2>nul`:                                          "",
		`git status 2>$Null; git diff *> $null`:              "",
		`Get-Content src\a.js | Select-String "a>b"`:         "",
		"echo \"say `\"a > b`\"\"":                           "",
		`echo 'it''s > x'`:                                   "",
		`echo x > src\a.js`:                                  `C:\p\src\a.js`,
		`echo x >> "my src\"`:                                `C:\p\my src\`,
		"echo x `\r\n > my` file":                            `C:\p\my file`,
		`echo x > ~\notes.txt`:                               `C:\h\notes.txt`,
		`Set-Location -Path D:\work\; echo x > a`:            `D:\work\a`,
		`Set-Content -Encoding utf8 src\a.js text`:           `C:\p\src\a.js`,
		"@'\nit's > b\n'@ | Out-File -Append -FilePath a.js": `C:\p\a.js`,
		`rm -r -fo a, b -ErrorAction SilentlyContinue *>nul`: `C:\p\a|C:\p\b`,
		`Remove-Item a -WhatIf`:                              "",
		`Remove-Item src -Recurse -Include *.tmp`:            "?",
		`New-Item -ItemType Directory -Force src\new`:        "",
		`Copy-Item a.js -Destination D:\b.js`:                `D:\b.js`,
		`move a.js b.js`:                                     `C:\p\b.js|C:\p\a.js`,
		`git status && & "C:\My Tools\comet.exe" status`:     "comet",
		`.\build.ps1`:                                        "?",
		`if (Test-Path a) { rm a }`:                          "?",
		`echo x > $env:TEMP\a`:                               "?",
		`bash -c 'echo > a\b'`:                               `C:\p\ab`,
	} {
		if got := summary(Shell{system.Windows, true}.Analyze(line, `C:\p`, `C:\h`)); got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestAWrittenCommandKeepsItsFolders(t *testing.T) {
	for line, want := range map[string]struct{ unix, windows string }{
		`.venv\Scripts\python -m pytest`:      {`.venv\Scripts\python|-m|pytest`, `.venv\Scripts\python|-m|pytest`},
		`node_modules\.bin\jest a\测试`:         {`node_modules\.bin\jest|a\测试`, `node_modules\.bin\jest|a\测试`},
		`"C:\My Tools\t.exe" 'a\b' "a \"b\""`: {`C:\My Tools\t.exe|a\b|a "b"`, `C:\My Tools\t.exe|a\b|a "b"`},
		`go test .\...`:                       {`go|test|....`, `go|test|.\...`},
		`pytest tests\ -q`:                    {`pytest|tests -q`, `pytest|tests\|-q`},
		`run "\\host\share"`:                  {`run|\host\share`, `run|\\host\share`},
	} {
		for on, words := range map[system.System]string{
			system.Linux: want.unix, system.MacOS: want.unix, system.Windows: want.windows,
		} {
			if got, err := SplitWritten(on, line); err != nil || !slices.Equal(got, strings.Split(words, "|")) {
				t.Errorf("%s on %s: got %q, %v", line, on, got, err)
			}
		}
	}
}
