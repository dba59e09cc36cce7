package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"comet/engine/text"
	"comet/workflow"
)

func noteCommands() []command {
	return []command{
		define[noteCmd]("note",
			"Keep one line for later: a decision, a dead end, a rule or a review remark.",
			`comet note "Amounts are whole cents, since floats drift" --file shop/cart.go`),
	}
}

type noteCmd struct {
	Text   []string `arg:"" optional:"" sep:"none" help:"What to remember, and why."`
	Kind   string   `enum:"decision,dead-end,rule,review" default:"decision" help:"decision, dead-end, rule or review."`
	File   []string `sep:"none" placeholder:"PATH" help:"A file or folder that it is about. It may be repeated."`
	Change string   `placeholder:"NAME" help:"The change; the selected one if omitted. With none, the map keeps it."`
	Retire string   `xor:"mode" placeholder:"ID" help:"End this note instead, such as a rule that the user lifted."`
	List   bool     `xor:"mode" help:"List the standing rules and notes instead, with their IDs."`
}

func (cmd *noteCmd) run(c *call) (*reply, error) {
	adds := cmd.Retire == "" && !cmd.List
	switch {
	case adds && len(cmd.Text) == 0:
		return nil, c.usage("give the note's text, or --list, or --retire ID")
	case !adds && len(cmd.Text)+len(cmd.File) > 0:
		return nil, c.usage("--list and --retire take no text and no --file")
	case cmd.List:
		return onChange(c, func(s *workflow.Service) (*workflow.NoteList, error) {
			return s.ListNotes(c.ctx, cmd.Change)
		}, describeNoteList)
	}
	return onChange(c, func(s *workflow.Service) (*workflow.KeptNote, error) {
		if err := c.register(); err != nil {
			return nil, err
		}
		if cmd.Retire != "" {
			return s.RetireNote(c.ctx, cmd.Retire)
		}
		words := strings.Join(cmd.Text, " ")
		return s.AddNote(c.ctx, workflow.NoteRequest{Change: cmd.Change, Kind: cmd.Kind, Text: words, Files: cmd.File})
	}, describeKeptNote)
}

func describeKeptNote(kept *workflow.KeptNote) string {
	place := "on the map"
	if kept.Path != "" {
		place = "in " + string(kept.Path)
	}
	verb := "Noted"
	switch {
	case kept.Retired:
		verb = "Retired"
	case kept.Duplicate:
		verb = "Already noted:"
	}
	return fmt.Sprintf("%s the %s %s, %s.", verb, kept.Kind, kept.ID, place)
}

func describeNoteList(list *workflow.NoteList) string {
	var rows [][]string
	for _, note := range slices.Concat(list.Rules, list.Notes) {
		words := text.Encode(note.Text)
		if len(note.Files) > 0 {
			words += " on " + text.Encode(strings.Join(note.Files, ", "))
		}
		rows = append(rows, []string{note.ID, string(note.Kind), words})
	}
	return cmp.Or(columns(rows), "There are no notes.")
}
