package cli

import (
	"os"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// jsonInput is the flag of a command that takes a JSON request.
type jsonInput struct {
	Input string `default:"-" placeholder:"FILE" help:"The JSON request; - for standard input."`
}

// flagsOrJSON is jsonInput for a command whose flags can say the same.
type flagsOrJSON struct {
	Input string `placeholder:"FILE" help:"The request as JSON; - for standard input, which is read if no flag gives it."`
}

// source names what to read, or is "" if the flags are the whole request.
func (f flagsOrJSON) source(hasFlags bool) string {
	if f.Input == "" && !hasFlags {
		return "-"
	}
	return f.Input
}

// readJSON decodes what readInput reads.
func (c *call) readJSON(name string, into any) error {
	source, raw, err := c.readInput(name)
	if err != nil {
		return err
	}
	return text.JSON(source, raw, into)
}

// readInput reads any file that the caller names, or standard input for "-". It returns the name to use in errors.
func (c *call) readInput(name string) (source string, raw []byte, err error) {
	return c.readUpTo(name, files.MaxRequest)
}

func (c *call) readUpTo(name string, limit int64) (source string, raw []byte, err error) {
	if name == "-" {
		return c.readStdin(limit)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", nil, fault.New("FILE_UNREADABLE", "%v", err).Hint(checkThePath)
	}
	defer file.Close()
	raw, err = files.ReadAll(name, file, limit)
	return name, raw, err
}

// projectInput is readInput for a file that must be inside the project.
func (c *call) projectInput(name string, limit int64) (source string, raw []byte, err error) {
	if name == "-" {
		return c.readStdin(limit)
	}
	p, err := c.findProject()
	if err != nil {
		return "", nil, err
	}
	source, err = p.Rel(name)
	if err != nil {
		return "", nil, err
	}
	raw, err = p.Root.Read(source, limit)
	if err != nil {
		return "", nil, err
	}
	if raw == nil {
		return "", nil, fault.New("FILE_UNREADABLE", "there is no such file").At(name, 0).Hint(checkThePath)
	}
	return source, raw, nil
}

const checkThePath = "Check the path, or pass - to read standard input."

func (c *call) readStdin(limit int64) (source string, raw []byte, err error) {
	source = "standard input"
	raw, err = files.ReadAll(source, c.Stdin, limit)
	return source, raw, err
}
