package git

import (
	"context"
	"strings"
)

// Ignored reports whether Git ignores a path, which need not exist.
func Ignored(ctx context.Context, dir, path string) bool {
	// check-ignore refuses --literal-pathspecs, and takes what it reads from standard input literally.
	cmd := call{dir: dir}.command(ctx, "check-ignore", "--stdin", "-z")
	cmd.Stdin = strings.NewReader("./" + path + "\x00")
	return cmd.Run() == nil
}
