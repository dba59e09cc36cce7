package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/mattn/go-isatty"
)

// progressLine shows how far a long command has come, on one line of a terminal. Anywhere else it shows nothing.
func (c *call) progressLine() (show func(string), erase func()) {
	terminal, isFile := c.Stderr.(*os.File)
	if !isFile || !isatty.IsTerminal(terminal.Fd()) {
		return func(string) {}, func() {}
	}
	shown := ""
	show = func(line string) {
		shown = line
		fmt.Fprint(terminal, "\r"+shown)
	}
	return show, func() {
		if shown != "" {
			fmt.Fprint(terminal, "\r"+strings.Repeat(" ", len(shown))+"\r")
		}
	}
}
