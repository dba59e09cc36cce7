// Command comet keeps coding agents' work in one SQLite database for each project.
package main

import (
	"context"
	"os"

	"comet/cli"
	"comet/cli/early"
)

func main() {
	process := cli.Process{
		Args: os.Args[1:], Stdin: early.Stdin(), Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv,
	}
	os.Exit(cli.Run(context.Background(), process))
}
