// Package early ends a hook that needs no answer, such as the one before a tool that only reads, while Go is still
// initialising packages. Most hooks are of that kind, and the libraries that they do not use are dear to initialise.
//
// Importing it may therefore end the program before main. Only the speed depends on the order of initialisation.
package early

import (
	"bytes"
	"io"
	"os"

	"comet/cli/internal/hookcall"
	"comet/engine/host"
)

// maxInput keeps a large input, which is mostly a file being written, from being decoded twice.
const maxInput = 32 << 10

var stdin = exitIfHookPasses()

// Stdin replaces os.Stdin, of which this package may have read the start.
func Stdin() io.Reader { return stdin }

func exitIfHookPasses() io.Reader {
	request, installed := hookcall.Installed(os.Args[1:])
	if !installed {
		return os.Stdin
	}
	start, err := io.ReadAll(io.LimitReader(os.Stdin, maxInput))
	request.Stdin, request.Getenv = bytes.NewReader(start), os.Getenv
	if err == nil && len(start) < maxInput && pass(request) {
		os.Exit(0)
	}
	return io.MultiReader(bytes.NewReader(start), os.Stdin)
}

// pass replies to a hook that needs no answer. After any failure it reports false: main meets the same, and reports it.
func pass(request hookcall.Request) (passed bool) {
	defer func() { _ = recover() }()
	call := hookcall.Call{Request: request}
	if call.Read() != nil || !call.NeedsNoAnswer() {
		return false
	}
	_, err := io.WriteString(os.Stdout, call.Reply(host.Answer{}, nil))
	return err == nil
}
