package done

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/state"
)

// report writes and records the verification report of a change with compact documents, once its checks hold.
// It leaves a report that someone else has written as it is.
func (r *Run) report(ctx context.Context, c *changes.Change) error {
	root, path := r.Facts.Layout.Root, c.File(docs.Verification)
	isDue := string(c.VerificationReport) == path || c.VerificationReport == "" && c.Phase == state.Verify
	if !r.Facts.Layout.Config.Compact() || c.Preset() || !isDue {
		return nil
	}
	loaded, err := r.Facts.Load(ctx, c, facts.Thorough)
	if err != nil || loaded.Blocker != nil || loaded.Tasks.Next != nil || !loaded.Evidence.OrZero().Holds() {
		return err
	}
	noted, err := root.Read(c.File(notes.FileName), files.MaxDocument)
	if err != nil {
		return err
	}
	body := verification(loaded, notes.Standing(notes.Parse(noted), notes.Review))
	existing := docs.Read(root, path, c.Name)
	isCurrent := existing.Says(body) && !loaded.ReportFailed.OrZero()
	writes := existing.Replaceable() && !isCurrent
	if !writes && c.VerificationReport != "" {
		return nil
	}
	err = r.Machine.Changes.Update(ctx, c, func(tx *store.Tx, row *changes.Row) error {
		if err := c.RequireSame(row); err != nil {
			return err
		}
		row.VerificationReport = text.Opt(path)
		if writes {
			if err := tx.WriteFile(root, path, docs.Sealed(body, row.CheckEpoch)); err != nil {
				return err
			}
		}
		return r.Machine.Changes.Log(tx, row, "change.report", "the verification report is "+path)
	})
	if err == nil && writes {
		r.Steps = append(r.Steps, "wrote "+docs.Verification)
	}
	return err
}

// verification says what ran, what it showed, what the reviews found, and what was not checked.
func verification(loaded *facts.Loaded, reviews []notes.Note) string {
	var out strings.Builder
	section := func(title string, items []string) {
		if len(items) == 0 {
			return
		}
		fmt.Fprintf(&out, "\n## %s\n\n", title)
		for _, item := range items {
			fmt.Fprintf(&out, "- %s\n", asText(item))
		}
	}
	proven := loaded.Proof.OrZero()
	fmt.Fprintf(&out, "# %s: verification\n\n", loaded.Name)
	fmt.Fprintf(&out, "%d of %s done.\n", loaded.Tasks.Completed, text.Count(loaded.Tasks.Total, "task"))
	section("Checks", checksThatCount(loaded))
	section("Proof", findings(proven))
	var remarks []string
	for _, review := range reviews {
		remarks = append(remarks, review.Text)
	}
	section("Review", remarks)
	gaps := unchecked(proven)
	if len(reviews) == 0 {
		gaps = append(gaps, "No review was noted.")
	}
	section("Not checked", gaps)
	return out.String()
}

func checksThatCount(loaded *facts.Loaded) (items []string) {
	verdict := loaded.Evidence.OrZero()
	for _, record := range loaded.Records {
		if slices.Contains(verdict.Records, record.ID) {
			items = append(items, record.Command().String())
		}
	}
	slices.Sort(items)
	return append(slices.Compact(items), verdict.Unanswered...)
}

func findings(p *proof.Proof) []string {
	if p.InBrief() == nil {
		return nil
	}
	items := []string{p.Summary}
	for _, test := range p.Lost {
		items = append(items, withReason(fmt.Sprintf("Lost (%s): %s", test.How, test.Test), test.Reason))
	}
	for _, test := range p.Known {
		items = append(items, withReason("Fails on the base too: "+test.Test, test.Reason))
	}
	var proving []string
	for _, test := range p.Proving {
		proving = append(proving, fmt.Sprintf("%s (%s)", test.Test, test.How))
	}
	if proving != nil {
		items = append(items, "Tests that need the change: "+text.Some(proving, 20))
	}
	for _, s := range p.Scenarios {
		if s.Status != proof.ScenarioUnlinked {
			items = append(items, fmt.Sprintf("Scenario %s: %s (%s)", s.Scenario, s.Status, strings.Join(s.Tests, ", ")))
		}
	}
	if p.Waiver != "" {
		items = append(items, "The user has waived a strict proof: "+p.Waiver)
	}
	return items
}

func withReason(finding string, reason text.Opt) string {
	if reason == "" {
		return finding + ". No reason was given."
	}
	return finding + ". Reason: " + string(reason)
}

func unchecked(p *proof.Proof) []string {
	if p.InBrief() == nil {
		return []string{"Only exit statuses were read, not the tests' results."}
	}
	items := slices.Clone(p.Unsure)
	for _, s := range p.Scenarios {
		if s.Status == proof.ScenarioUnlinked {
			items = append(items, "No test is linked to the scenario "+s.Scenario)
		}
	}
	return items
}

// asText keeps users' words from becoming a heading, a link, a task or HTML.
func asText(words string) string {
	var out strings.Builder
	for _, r := range text.Printable(text.OneLine(words)) {
		if strings.ContainsRune("\\`*_[]<>#&~", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
