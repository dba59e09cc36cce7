package cli

import (
	"fmt"
	"strings"

	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow"
)

func describePassage(g *workflow.Passage) string {
	switch {
	case g.Event != "":
		return lines(g.Event+": "+describePosition(&g.Position)+".", describeProof(g.Proof), warnings(g.Issues))
	case g.Checks == nil:
		return describePosition(&g.Position) + "."
	case g.Checks.Blocked:
		return ""
	}
	passes := fmt.Sprintf("The %s guard of %s passes.", g.From, g.Change)
	return lines(passes, describeProof(g.Proof), warnings(g.Issues))
}

type guardCmd struct {
	orSelected
	Phase string `arg:"" optional:"" enum:",open,design,build,verify,archive" default:"" help:"The phase to leave; the current one if omitted."`
	Apply bool   `help:"Leave the phase if the guard passes."`
}

func (cmd *guardCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Passage, error) {
		return orPhaseAlone(cmd.Name, cmd.Phase, func(name, phase string) (*workflow.Passage, error) {
			return s.Guard(c.ctx, name, phase, cmd.Apply)
		})
	}, describePassage)
}

type transitionCmd struct {
	named
	Event        string `arg:"" help:"open-complete, design-complete, build-complete, verify-pass, verify-fail, archive-confirm, archive-reopen, archived or preset-escalate."`
	UserApproved bool   `help:"Attest that the user agreed to go on after three failed verifications."`
	Reason       string `placeholder:"TEXT" help:"With verify-fail: what was wrong. It is kept as a note."`
}

func (cmd *transitionCmd) run(c *call) (*reply, error) {
	if cmd.Reason != "" && cmd.Event != "verify-fail" {
		return nil, c.usage("only verify-fail takes --reason")
	}
	return onChange(c, func(s *workflow.Service) (*workflow.Passage, error) {
		if cmd.Reason != "" {
			return s.FailVerification(c.ctx, cmd.Name, cmd.Reason, cmd.UserApproved)
		}
		return s.Transition(c.ctx, cmd.Name, cmd.Event, cmd.UserApproved)
	}, describePassage)
}

type completeDesignCmd struct {
	named
	DesignDoc string `required:"" placeholder:"PATH" help:"The Design Doc, relative to the project root."`
}

func (cmd *completeDesignCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Passage, error) {
		return s.CompleteDesign(c.ctx, cmd.Name, cmd.DesignDoc)
	}, describePassage)
}

type handoffCmd struct {
	named
	Phase    string `arg:"" optional:"" enum:"design" default:"design" help:"The phase that hands over."`
	Write    bool   `help:"Write the handoff."`
	Full     bool   `help:"Include each document whole, not its first 80 lines."`
	HashOnly bool   `help:"Only print the hash of the change's documents."`
}

func (cmd *handoffCmd) run(c *call) (*reply, error) {
	switch {
	case cmd.Write == cmd.HashOnly:
		return nil, c.usage("give either --write or --hash-only")
	case cmd.HashOnly:
		result, err := onChange(c, func(s *workflow.Service) (*workflow.Handoff, error) {
			return s.HandoffHash(c.ctx, cmd.Name)
		}, func(h *workflow.Handoff) string { return h.Hash })
		return valueOnly(result), err
	}
	return onChange(c, func(s *workflow.Service) (*workflow.Handoff, error) {
		return s.WriteHandoff(c.ctx, cmd.Name, cmd.Full)
	}, func(h *workflow.Handoff) string { return "Wrote " + strings.Join(h.Files, " and ") + "." })
}

type archiveCmd struct {
	orSelected
	DryRun  bool   `help:"Make every check and say what would happen."`
	Confirm bool   `help:"Attest that the user said yes."`
	Summary string `placeholder:"TEXT" help:"The memory to leave on the map; what the proposal says was done if omitted."`
}

func (cmd *archiveCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Archived, error) {
		if err := c.register(); err != nil {
			return nil, err
		}
		options := workflow.ArchiveOptions{DryRun: cmd.DryRun, Confirm: cmd.Confirm, Summary: cmd.Summary}
		return s.Archive(c.ctx, cmd.Name, options)
	}, describeArchive)
}

func describeArchive(a *workflow.Archived) string {
	out := []string{fmt.Sprintf("%s is archived in %s.", a.Change, a.ArchiveDir)}
	closing := "Nothing is committed yet; one commit can hold it all."
	if a.Status != "archived" {
		out[0], closing = fmt.Sprintf("%s would be archived in %s.", a.Change, a.ArchiveDir), ""
	}
	for _, spec := range a.Specs {
		out = append(out, "  "+describeMerge(spec.Path, spec.Added, spec.Modified, spec.Removed, spec.Renamed))
	}
	if m := a.Memory; m != nil && len(m.NodeIDs) > 0 {
		out = append(out, "  the map remembers it on "+text.Some(m.NodeTitles, 5))
	}
	if m := a.Memory; m != nil && len(m.Unclassified) > 0 {
		unowned := text.Some(m.Unclassified, 5)
		out = append(out, "  ! no node owns "+unowned+"; `comet map scan` proposes modules for new folders")
	}
	return lines(append(out, warnings(a.Issues), closing)...)
}

type deliveryCmd struct {
	orSelected
	Action  string `xor:"mode" placeholder:"ACTION" help:"Record the user's choice for this branch: local (commit), merge, push or pr."`
	File    string `xor:"mode" placeholder:"FILE" help:"Record it as JSON, from a file in the project or - for standard input."`
	Verify  bool   `xor:"mode" help:"Ask the remote, and gh or glab for a pull request. Nothing else here uses the network."`
	Replace bool   `help:"With --action or --file, replace an earlier authorization because the user has chosen anew."`
}

func (cmd *deliveryCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.DeliveryState, error) {
		if cmd.Action != "" {
			return s.ChooseDelivery(c.ctx, cmd.Name, cmd.Action, cmd.Replace)
		}
		if cmd.File == "" {
			return s.ReadDelivery(c.ctx, cmd.Name, cmd.Verify)
		}
		source, raw, err := c.projectInput(cmd.File, files.MaxSettings)
		if err != nil {
			return nil, err
		}
		return s.AuthorizeDelivery(c.ctx, cmd.Name, source, raw, cmd.Replace)
	}, describeDelivery)
}

func describeDelivery(d *workflow.DeliveryState) string {
	record, v := d.Delivery.Delivery, d.Verification
	if record == nil {
		return lines("No delivery of "+d.Change+" is authorized.",
			"To record the user's choice: comet state delivery "+d.Change+" --action local|merge|push|pr")
	}
	rows := [][]string{{"  archive commit", text.Clip(string(v.ObservedCommit), 64)}}
	if !v.ArchiveCommitted {
		rows[0][1] = "none yet"
	}
	switch {
	case record.Remote != "":
		rows = append(rows, []string{"  " + record.Remote, v.RemoteStatus})
	case v.Merged:
		rows = append(rows, []string{"  " + record.Into, "merged"})
	case record.Into != "":
		rows = append(rows, []string{"  " + record.Into, "not merged yet"})
	}
	if record.Action == "pr" {
		rows = append(rows, []string{"  pull request", v.PRStatus + " " + string(v.ObservedPRURL)})
	}
	heading := fmt.Sprintf("Delivery of %s (%s, on %s): %s.", d.Change, record.Action, record.TargetBranch, v.Status)
	return lines(heading, columns(rows))
}
