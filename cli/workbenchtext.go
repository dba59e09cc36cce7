package cli

import (
	"os"

	"github.com/mattn/go-isatty"

	"comet/httpapi/launcher"
)

// speakPlainlyOnTerminal has a command that prints JSON for programs print its text for a person.
func (c *call) speakPlainlyOnTerminal() {
	output, isFile := c.Stdout.(*os.File)
	if isFile && isatty.IsTerminal(output.Fd()) && !c.JSON {
		plain := *c.command
		plain.bare = false
		c.command = &plain
	}
}

// described is nil for no result.
func described[T any](result *T, describe func(*T) string) *reply {
	if result == nil {
		return nil
	}
	return &reply{data: result, text: describe(result)}
}

func describeLaunch(l *launched) string {
	out := []string{"The workbench is at " + l.URL, l.Notice, l.Hint}
	if l.Opened {
		out = append(out, "Your browser is opening it, and signs you in.")
	}
	if l.LoginURL != "" {
		out = append(out, "This link signs you in, once: "+l.LoginURL)
	}
	if l.AgentToken != "" {
		out = append(out, "This Session's token for the HTTP API: "+l.AgentToken)
	}
	return lines(out...)
}

func describeStop(s *stopped) string {
	if s.Stopped {
		return "The workbench has stopped."
	}
	return "The workbench was not running."
}

func describeInventory(inventory *launcher.Inventory) string {
	if len(inventory.Projects) == 0 {
		return "No project has been opened in the workbench yet."
	}
	rows := [][]string{{"NAME", "STATUS", "ADDRESS", "FOLDER"}}
	for _, p := range inventory.Projects {
		rows = append(rows, []string{p.Name, p.Status, string(p.URL), p.Root})
	}
	return columns(rows)
}

func describeBinding(s *bindingStatus) string {
	main := "none; choose one with --local-main BRANCH or --bind-main BRANCH"
	if s.Main != nil {
		main = s.Main.String()
	}
	out := []string{columns([][]string{
		{"Project", s.Project}, {"Main branch", main}, {"Server", s.Runtime.Status}, {"Address", string(s.WorkbenchURL)},
	})}
	for _, step := range s.MigrationPlan {
		out = append(out, "! "+step.Reason, "  "+step.Next)
	}
	return lines(append(out, s.Runtime.Notice, "Add --json for the details.")...)
}
