// Package shell reads the command lines of a POSIX shell, and the plainer ones of PowerShell. It never runs one.
package shell

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse refuses what could overflow the parser's stack, which no recover survives.
func parse(line string) (*syntax.File, error) {
	const maxLength, maxOpen = 1 << 20, 10_000
	open := 0
	for i := 0; i < len(line) && open <= maxOpen; i++ {
		switch line[i] {
		case '(', '{':
			open++
		case ')', '}':
			open = max(open-1, 0)
		}
	}
	if len(line) > maxLength || open > maxOpen {
		return nil, errors.New("the command is too long, or nested too deeply")
	}
	return syntax.NewParser().Parse(strings.NewReader(line), "")
}

// Split returns the argv of a command line that needs no shell: one command,
// with no operator, redirection, assignment or expansion.
func Split(line string) ([]string, error) { return split(line, line) }

// split names the line as shown in its error.
func split(line, shown string) ([]string, error) {
	file, err := parse(line)
	if err != nil || len(file.Stmts) == 0 {
		return nil, err
	}
	const advice = "list each command on its own, or put the line in a script"
	needsShell := fmt.Errorf("%q needs a shell, and comet runs none; %s", shown, advice)
	stmt := file.Stmts[0]
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	hasOperator := len(file.Stmts) > 1 || stmt.Background || stmt.Negated
	if !isCall || hasOperator || len(call.Assigns) > 0 || len(stmt.Redirs) > 0 {
		return nil, needsShell
	}
	argv := make([]string, len(call.Args))
	for i, word := range call.Args {
		var literal bool
		if argv[i], literal = unquote(word.Parts, false); !literal {
			return nil, needsShell
		}
	}
	return argv, nil
}

// unquote returns a word's value, unless that depends on an expansion.
func unquote(parts []syntax.WordPart, quoted bool) (string, bool) {
	var value strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			if part.Dollar {
				return "", false
			}
			value.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner, literal := unquote(part.Parts, true)
			if !literal {
				return "", false
			}
			value.WriteString(inner)
		default:
			return "", false
		}
	}
	return value.String(), true
}

// unescape drops the backslashes that quote the next character. Between double
// quotes they do so for only four characters.
func unescape(s string, quoted bool) string {
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (!quoted || strings.IndexByte("$`\"\\", s[i+1]) >= 0) {
			i++
		}
		out.WriteByte(s[i])
	}
	return out.String()
}
