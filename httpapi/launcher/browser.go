package launcher

import (
	"context"
	"os/exec"
	"runtime"
	"time"
)

// OpenBrowser shows a link in the user's browser, or in $BROWSER, and reports whether that seems to have worked.
func OpenBrowser(ctx context.Context, getenv func(string) string, link string) bool {
	argv := browserCommand(getenv("BROWSER"), link)
	cmd := exec.CommandContext(context.WithoutCancel(ctx), argv[0], argv[1:]...)
	ended, err := startDetached(cmd)
	if err != nil {
		return false
	}
	select {
	case err := <-ended:
		return err == nil
	case <-time.After(2 * time.Second): // it is the browser itself
		return true
	}
}

func browserCommand(chosen, link string) []string {
	switch {
	case chosen != "":
		return []string{chosen, link}
	case runtime.GOOS == "darwin":
		return []string{"open", link}
	case runtime.GOOS == "windows":
		return []string{"rundll32", "url.dll,FileProtocolHandler", link}
	}
	return []string{"xdg-open", link}
}
