package cli

import (
	"fmt"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow"
)

func historyCommands() []command {
	return []command{
		define[whyCmd]("why",
			"Say what is known about a file: rules, the changes that touched it, and memories.",
			"comet why src/login.go"),
	}
}

type whyCmd struct {
	Subject []string `arg:"" optional:"" sep:"none" name:"path" help:"A file or folder; with --search, words."`
	Search  bool     `help:"Find changes, notes, specs and memories that have all the words."`
	All     bool     `help:"Show everything, not only the first 10 of each kind."`
	Rebuild bool     `help:"First read the archive and Git's history anew."`
}

func (cmd *whyCmd) run(c *call) (*reply, error) {
	onlyRebuilds := cmd.Rebuild && len(cmd.Subject) == 0
	if !cmd.Search && !onlyRebuilds && (len(cmd.Subject) != 1 || cmd.Subject[0] == "") {
		return nil, fault.New("INVALID_ARGUMENT", "name one file or folder").
			Hint("Run `comet why PATH`, or `comet why --search WORDS`.")
	}
	session, err := c.session()
	if err != nil {
		return nil, err
	}
	progress, erase := c.historyProgress()
	defer erase()
	options := workflow.WhyOptions{All: cmd.All, Session: session}
	options.Rebuild, options.Progress = cmd.Rebuild, progress
	if onlyRebuilds {
		return onChange(c, func(s *workflow.Service) (*workflow.HistoryIndex, error) {
			return s.UpdateHistory(c.ctx, options.HistoryOptions)
		}, describeRebuild)
	}
	return onChange(c, func(s *workflow.Service) (*workflow.Why, error) {
		if cmd.Search {
			return s.SearchWhy(c.ctx, strings.Join(cmd.Subject, " "), options)
		}
		file, err := c.project.Rel(cmd.Subject[0])
		if err != nil {
			return nil, err
		}
		return s.Why(c.ctx, file, options)
	}, cmd.describe)
}

// historyProgress counts commits on one line of a terminal.
func (c *call) historyProgress() (progress func(commits int), erase func()) {
	show, erase := c.progressLine()
	return func(commits int) { show("Reading Git's history: " + text.Count(commits, "commit")) }, erase
}

func describeRebuild(index *workflow.HistoryIndex) string {
	return lines("Indexed "+text.Count(index.Changes, "archived change")+".", describeUnknown(index.Unknown, ""))
}

func describeUnknown(sentences []string, margin string) string {
	out := make([]string, len(sentences))
	for i, sentence := range sentences {
		out[i] = margin + "! " + sentence
	}
	return lines(out...)
}

// describe indents all that people wrote and keeps it to one line, so that none can pass for a line of comet's.
func (cmd *whyCmd) describe(why *workflow.Why) string {
	var rules, changes, noted, specs, memories []string
	for _, rule := range why.Rules {
		rules = append(rules, "  - "+quoted(rule.Text)+aboutFiles(rule.Files))
	}
	for _, change := range why.Changes {
		changes = append(changes, cmd.describeChange(change))
	}
	for _, note := range why.Notes {
		label := text.OneLine(fmt.Sprintf("%s, in %s", note.Kind, note.Change))
		noted = append(noted, "  - "+label+": "+quoted(note.Text))
	}
	for _, part := range why.Specs {
		place := text.OneLine(fmt.Sprintf("%s:%d %s", part.Path, part.Line, part.Requirement))
		specs = append(specs, "  - "+place+": "+quoted(part.Text))
	}
	for _, memory := range why.Memories {
		label := text.OneLine(memory.Title + " " + string(memory.Kind))
		memories = append(memories, "  - "+label+": "+quoted(memory.Text)+aboutFiles(memory.Files))
	}
	return lines(
		headline(why),
		listing("Rules", rules, 0),
		listing("Changes", changes, why.Omitted.Changes),
		listing("Notes", noted, 0),
		listing("Specs", specs, why.Omitted.Specs),
		listing("Memories", memories, why.Omitted.Memories),
		describeUnknown(why.Unknown, ""),
	)
}

func headline(why *workflow.Why) string {
	changes := len(why.Changes) + why.Omitted.Changes
	others := len(why.Rules) + len(why.Notes) + len(why.Specs) + len(why.Memories)
	others += why.Omitted.Specs + why.Omitted.Memories
	switch {
	case why.Path == "" && changes+others == 0:
		return "Nothing has all of those words."
	case why.Path == "":
		return "Found " + text.Count(changes+others, "result") + "."
	case changes == 0:
		return "No archived change is known to have touched " + text.OneLine(why.Path) + "."
	}
	return text.Count(changes, "archived change") + " touched " + text.OneLine(why.Path) + "."
}

func (cmd *whyCmd) describeChange(change workflow.PastChange) string {
	shown := 5
	if cmd.All {
		shown = len(change.Notes) + len(change.Requirements) + len(change.Commits)
	}
	commits := make([]string, len(change.Commits))
	for i, hash := range change.Commits {
		commits[i] = hash[:8]
	}
	heading := "  - " + text.OneLine(change.Date+" "+change.Name)
	if len(commits) > 0 {
		heading += " (" + text.Some(commits, shown) + ")"
	}
	out := []string{heading, "    " + change.Summary}
	if change.Reason != "" {
		out = append(out, "    reason at the time: "+quoted(change.Reason))
	}
	for _, note := range change.Notes[:min(len(change.Notes), shown)] {
		out = append(out, "    "+string(note.Kind)+": "+quoted(note.Text)+aboutFiles(note.Files))
	}
	if more := len(change.Notes) - shown; more > 0 {
		out = append(out, "    and "+text.Count(more, "more note")+" (--all)")
	}
	if len(change.Requirements) > 0 {
		out = append(out, "    requirements: "+text.OneLine(text.Some(change.Requirements, shown)))
	}
	return lines(out...)
}

func listing(title string, entries []string, omitted int) string {
	if len(entries) == 0 {
		return ""
	}
	if omitted > 0 {
		entries = append(entries, fmt.Sprintf("  and %d more (--all)", omitted))
	}
	return title + ":\n" + lines(entries...)
}

// quoted marks where someone's words begin and end.
func quoted(words string) string { return text.Encode(text.Clip(text.OneLine(words), 1000)) }

func aboutFiles(files []string) string {
	if len(files) == 0 {
		return ""
	}
	return " (" + text.OneLine(text.Some(files, 3)) + ")"
}
