package git

import (
	"context"
	"os/exec"
	"strings"
)

// Ignored reports whether Git ignores a path, which need not exist.
func Ignored(ctx context.Context, dir, path string) bool {
	// check-ignore refuses --literal-pathspecs, and takes what it reads from standard input literally.
	cmd := exec.CommandContext(ctx, "git", "check-ignore", "--stdin", "-z")
	cmd.Dir, cmd.Env, cmd.Stdin = dir, Environ(), strings.NewReader("./"+path+"\x00")
	return cmd.Run() == nil
}
