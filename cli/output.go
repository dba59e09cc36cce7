package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"syscall"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow"
)

// reply is a command's result, before it is printed for a person or a program.
type reply struct {
	data any
	// text is for people. Its first line is the summary in JSON.
	text     string
	position *workflow.Position
	// noNextStep keeps the next step out of text that is a bare value.
	noNextStep bool
	// verbatim text is printed exactly, because a program reads it.
	verbatim bool
	// status is a child's exit status, which comet relays.
	status int
}

func exitStatus(result *reply, failure *fault.Error) int {
	switch {
	case result != nil && result.status != 0:
		return result.status
	case failure == nil:
		return 0
	}
	return fault.ExitStatus(failure.Code)
}

// finish prints the outcome and returns the exit status.
func (c *call) finish(result *reply, err error) int {
	var failure *fault.Error
	if err != nil {
		failure = fault.From(err)
	}
	status := exitStatus(result, failure)
	printErr := c.print(result, failure, status)
	if printErr != nil && status == 0 && !errors.Is(printErr, syscall.EPIPE) {
		fmt.Fprintln(c.Stderr, "comet: the command succeeded, but its output could not be written:", printErr)
		return 1
	}
	return status
}

func (c *call) print(result *reply, failure *fault.Error, status int) error {
	bare := c.command != nil && c.command.bare
	switch {
	case result == nil && failure == nil:
		return nil
	case bare && failure != nil:
		return c.printJSON(bareFailure{failure})
	case bare && result.verbatim:
		return c.printText(result, nil)
	case bare:
		return c.printJSON(result.data)
	case c.JSON:
		return c.printJSON(c.envelope(cmp.Or(result, &reply{}), failure, status))
	}
	return c.printText(result, failure)
}

type bareFailure struct {
	Error *fault.Error `json:"error"`
}

func (c *call) printJSON(v any) error {
	_, err := io.WriteString(c.Stdout, text.Encode(v)+"\n")
	return err
}

func (c *call) printText(result *reply, failure *fault.Error) (err error) {
	switch {
	case result == nil:
	case result.verbatim:
		_, err = io.WriteString(c.Stdout, result.text)
	default:
		body := result.text
		if result.position != nil && failure == nil && !result.noNextStep {
			body = lines(body, nextStep(result.position.Next.Action))
		}
		if body != "" {
			_, err = io.WriteString(c.Stdout, c.styled(c.Stdout, body)+"\n")
		}
	}
	if failure != nil {
		fmt.Fprintln(c.Stderr, c.styled(c.Stderr, describeFailure(failure)))
	}
	return err
}
