package git

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyASecretIsACredential(t *testing.T) {
	for address, want := range map[string]bool{
		"https://name@example.invalid/o/r.git":            false,
		"https://name%40mail.invalid@example.invalid/o/r": false,
		"ssh://git@example.invalid:443/o/r.git":           false,
		"git@work:o/r.git":                                false,
		`C:\repos\r.git`:                                  false,
		"https://name:secret@example.invalid/o/r.git":     true,
		"https://name:100%@example.invalid/o/r.git":       true,
		"https://ghp_madeup@example.invalid/o/r.git":      true,
	} {
		if got := HasCredentials(address); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}

func TestABareRepositoryTakesTheRemotesFormat(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	run := func(dir, stdin string, args ...string) string {
		t.Helper()
		out, err := Pipe(t.Context(), dir, []byte(stdin), append([]string{ownRepository}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	own := filepath.Join(t.TempDir(), "own.git")
	for _, format := range []ObjectFormat{SHA256, SHA1} {
		remote := filepath.Join(t.TempDir(), "remote.git")
		if err := InitBare(t.Context(), remote, format); err != nil {
			t.Fatal(err)
		}
		const commit = "commit refs/heads/work\ncommitter t <t@example.invalid> 1 +0000\ndata 0\n"
		for _, content := range []string{"", commit} {
			run(remote, content, "fast-import", "--quiet")
			if err := InitBareFor(t.Context(), own, remote); err != nil {
				t.Fatal(err)
			}
			if got := run(own, "", "rev-parse", "--show-object-format"); got != string(format)+"\n" {
				t.Errorf("a %s remote with %q gives %s", format, content, got)
			}
		}
	}
}

func TestVersionsAsVendorsWriteThem(t *testing.T) {
	for version, want := range map[string]bool{
		"1.9.5": true, "2.9.5": true, "2.28.0": true, "2.24.3 (Apple Git-128)": true,
		"2.29.0": false, "2.39.5 (Apple Git-154)": false, "2.51.0.windows.1": false, "3.0.0": false, "": false,
	} {
		if got := isTooOld(version); got != want {
			t.Errorf("%q: got %v", version, got)
		}
	}
}
