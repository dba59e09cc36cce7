// Package cli is comet's command line. A command parses its arguments, calls
// one operation and says how to print the result; it holds no rules.
package cli

import (
	"context"
	"io"
	"runtime/debug"

	"comet/engine/fault"
)

// Process is what a run of comet gets from the operating system.
type Process struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// globals are the flags that every command takes.
type globals struct {
	Root    string `group:"Global flags" placeholder:"DIR" help:"Run as if started in this folder."`
	JSON    bool   `group:"Global flags" name:"json" help:"Print JSON."`
	Session string `group:"Global flags" placeholder:"ID" help:"Speak for this registered Session instead of the host's."`
}

// Run runs one command and returns its exit status.
func Run(ctx context.Context, process Process) int {
	c := &call{Process: process, ctx: ctx}
	defer c.close()
	result, err := c.dispatch()
	return c.finish(result, err)
}

func (c *call) dispatch() (result *reply, err error) {
	// An unrecovered panic exits with 2, which an agent's host takes for a denial.
	defer func() {
		if cause := recover(); cause != nil {
			result = nil
			err = fault.New(fault.Internal, "panic: %v", cause).With(string(debug.Stack())).
				Hint("Report this as a bug, with the output of the same command under --json.")
		}
	}()
	runner, err := c.parse()
	if runner == nil || err != nil {
		return nil, err
	}
	result, err = c.runInHost(runner)
	return result, withShape(runner, err)
}
