package plans

import (
	"cmp"
	"slices"
	"strings"

	"comet/engine/archives"
	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
)

// The kinds of Concern, each named after the review that answers it.
const (
	Scope    = "scope_review"
	Failure  = "failure_review"
	Subagent = "subagent_review"
)

// Concern is something that comet could not check, and that the next archive must review.
type Concern struct {
	Review string `json:"review"`
	// What is a command, a tool, a path or an agent's ID.
	What string `json:"what"`
}

// Bounds that keep a plan's row, which every hook reads, small.
const (
	maxConcerns = 10
	maxActual   = 500
)

// Knows reports whether noting a concern would add nothing. Beyond a few of a
// kind, one review answers them all; only subagents are reviewed one by one.
func (p *Plan) Knows(concern Concern) bool {
	alike := 0
	for _, known := range p.Unreviewed {
		if known.Review == concern.Review && concern.Review != Subagent {
			alike++
		}
	}
	return alike >= maxConcerns || slices.Contains(p.Unreviewed, concern)
}

// Note adds what a hook saw to a lineage's working plan, if it has one.
func Note(tx *store.Tx, lineageID string, written []string, concerns ...Concern) error {
	p, err := Active(tx, lineageID)
	if err != nil || p == nil {
		return err
	}
	for _, file := range written {
		if p.Covers(file) && !slices.Contains(p.ActualPaths, file) && len(p.ActualPaths) < maxActual {
			p.ActualPaths = append(p.ActualPaths, file)
		}
	}
	for _, concern := range concerns {
		if !p.Knows(concern) {
			p.Unreviewed = append(p.Unreviewed, concern)
		}
	}
	const update = "UPDATE plans SET actual_paths = ?, unreviewed = ?, revision = revision + 1 WHERE id = ?"
	return tx.Exec(update, p.ActualPaths, p.Unreviewed, p.ID)
}

// answeredBy returns the review that work gives of a concern, and how to ask for one.
func (c Concern) answeredBy(work archives.Work) (review, request string) {
	switch c.Review {
	case Scope:
		return work.ScopeReview, "comet could not check what this wrote: "
	case Failure:
		return work.FailureReview, "say how this failure was resolved and checked again: "
	case Subagent:
		return work.SubagentReview[c.What],
			"map this agent's ID to the evidence that you reviewed, or to why you discarded it: "
	}
	return "", ""
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// reviewedBy refuses an archive that lacks a review, and lists all that it lacks.
func (p *Plan) reviewedBy(work archives.Work) error {
	var issues []fault.Issue
	lacks := func(field, request string) {
		listed := slices.ContainsFunc(issues, func(issue fault.Issue) bool { return issue.Field == field })
		if !listed || field == Subagent {
			issues = append(issues, fault.Issue{Code: "REVIEW_REQUIRED", Field: field, Message: field + ": " + request})
		}
	}
	if blank(work.Verification) {
		lacks("verification", "say what you ran, and its result")
	}
	assessment := cmp.Or(work.Assessment, &archives.Assessment{})
	if !slices.Contains([]string{"reuse", "propose", "none"}, assessment.Decision) || blank(assessment.Reason) {
		lacks("assessment", `give {"decision":"reuse|propose|none","reason":"…"}`)
	}
	if proposes := work.Proposal != nil; proposes != (assessment.Decision == "propose") {
		lacks("proposal", "the decision propose and a proposal go together")
	}
	for _, concern := range p.Unreviewed {
		if review, request := concern.answeredBy(work); blank(review) {
			lacks(concern.Review, request+concern.What)
		}
	}
	if issues == nil {
		return nil
	}
	return fault.New("REVIEW_REQUIRED", "the archive lacks %s", text.Count(len(issues), "review")).
		Listing(issues).
		Hint("Add them to the JSON of --input, truthfully, then archive again.")
}
