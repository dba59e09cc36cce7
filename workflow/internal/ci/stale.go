package ci

import (
	"context"
	"maps"
	"path"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/gitrange"
	"comet/workflow/internal/receipt"
)

// voucher is what one receipt says of one file.
type voucher struct {
	change string
	// id is "" for a file that the change deleted.
	id    string
	edits []receipt.Edit
}

// vouchersByFile lists, for each file, what the receipts say of it, the newest first.
func (g *Gate) vouchersByFile() map[string][]voucher {
	byFile := map[string][]voucher{}
	for _, r := range slices.Backward(g.receipts) {
		for name, id := range r.Named() {
			byFile[name] = append(byFile[name], voucher{change: path.Base(r.Dir), id: string(id), edits: r.Edits[name]})
		}
	}
	return byFile
}

// judgeReceipts holds each file against the newest receipt that names it.
func (g *Gate) judgeReceipts(ctx context.Context, dirty []string) error {
	vouchers := g.vouchersByFile()
	names := slices.Sorted(maps.Keys(vouchers))
	ends, err := g.endsOf(ctx, names)
	if err != nil {
		return err
	}
	var differing []suspect
	for _, name := range names {
		if s := (suspect{g.layout.Project.Dir(), name, ends[name], vouchers[name]}); s.After.ID != s.vouchers[0].id {
			differing = append(differing, s)
		}
	}
	contents, err := gitrange.Contents(ctx, g.layout.Project.Dir(), blobsOf(differing))
	if err != nil {
		return err
	}
	reported := map[string]bool{}
	for _, s := range differing {
		isMerge, err := s.isMerge(ctx, contents)
		if err != nil {
			return err
		}
		if reported[s.name] = !isMerge; !isMerge {
			g.add(s.finding())
		}
	}
	g.judgeUncommitted(slices.DeleteFunc(dirty, func(name string) bool { return reported[name] }), vouchers)
	return nil
}

// endsOf returns files as they are at both ends of the range, be they changed or not.
func (g *Gate) endsOf(ctx context.Context, names []string) (map[string]gitrange.File, error) {
	ends := maps.Clone(g.changed)
	unchanged := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, changed := ends[name]
		return changed
	})
	ids, err := gitrange.IDs(ctx, g.layout.Project.Dir(), "HEAD", unchanged)
	for _, name := range unchanged {
		var file gitrange.File
		file.Before.ID, file.After.ID = ids[name], ids[name]
		ends[name] = file
	}
	return ends, err
}

const cureStale = "Take the edit back, or have it checked: run `comet fix SUMMARY` and `comet done` on this branch, " +
	"archive that change, and commit."

func (s suspect) finding() fault.Issue {
	newest := s.vouchers[0]
	issue := fault.Issue{Code: "RECEIPT_STALE", Path: s.name, Remediation: cureStale}
	switch {
	case s.After.ID == "" && s.Before.ID == "" && len(newest.edits) > 0:
		issue.Message = "the base has moved or deleted this file since " + newest.change + " changed it"
		issue.Warning, issue.Remediation = true, "See that the change's edit has followed it."
	case s.After.ID == "":
		issue.Message = "this file is in the receipt of " + newest.change + ", and not in the commit"
		issue.Remediation = "Commit it, if it was left out. " + cureStale
	case newest.id == "":
		issue.Message = "this file is in the commit, though the receipt of " + newest.change + " has it deleted"
	default:
		issue.Message = "this file differs from the receipt of " + newest.change
	}
	return issue
}

// judgeUncommitted keeps a green answer about HEAD from passing for one about the work tree.
func (g *Gate) judgeUncommitted(dirty []string, vouchers map[string][]voucher) {
	var unjudged []string
	for _, name := range dirty {
		switch {
		case vouchers[name] != nil:
			g.add(fault.Issue{
				Code: "RECEIPT_STALE", Path: name, Remediation: cureStale,
				Message: "this file has an uncommitted edit since the receipt of " + vouchers[name][0].change,
			})
		case g.inputs.IsSource(name) || files.Within(name, g.layout.Config.SpecRoot()):
			unjudged = append(unjudged, name)
		}
	}
	if unjudged != nil {
		g.add(fault.Issue{
			Code: "WORKTREE_DIRTY", Warning: true, Remediation: "Commit what belongs to the pull request.",
			Message: "only commits are judged, and these are in none: " + text.Clip(text.Some(unjudged, 5), 400),
		})
	}
}
