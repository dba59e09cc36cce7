package dispatch

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWakingCodex(t *testing.T) {
	const (
		thread = "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000"
		opened = "open -g codex://threads/" + thread + "\n"
		queued = "codex queue --thread " + thread + " --message\n"
	)
	// Each case wakes twice, and only the first time does a program fail.
	for name, c := range map[string]struct{ system, session, failing, first, second, calls string }{
		"queued once":                  {"linux", thread, "", "received", "received", queued},
		"macOS opens the thread first": {"darwin", thread, "", "received", "received", opened + queued},
		"a failed open is tried again": {"darwin", thread, "open", "stored", "received", opened + opened + queued},
		"an unclear result is not":     {"darwin", thread, "codex", "uncertain", "uncertain", opened + queued},
		"a missing codex sent nothing": {"linux", thread, "PATH", "stored", "received", queued},
		"only a UUID enters a URL":     {"darwin", "../settings?x", "", "stored", "stored", ""},
	} {
		t.Run(name, func(t *testing.T) {
			members, calls, path := newTeam(t, c.session), filepath.Join(t.TempDir(), "calls"), os.Getenv("PATH")
			view := members.assign(t, modeSession)
			t.Setenv("CALLS", calls)
			if t.Setenv("FAILING", c.failing); c.failing == "PATH" {
				t.Setenv("PATH", t.TempDir())
			}
			must(0, wake(t.Context(), members[human].DB, c.system, view))
			if view.Delivery != c.first || (view.Notice != "") != (c.failing != "") {
				t.Errorf("at first it is %s, with the notice %q", view.Delivery, view.Notice)
			}
			t.Setenv("FAILING", "")
			t.Setenv("PATH", path)
			must(0, wake(t.Context(), members[human].DB, c.system, view))
			if made, _ := os.ReadFile(calls); view.Delivery != c.second || string(made) != c.calls {
				t.Errorf("then it is %s, after:\n%s", view.Delivery, made)
			}
		})
	}
}
