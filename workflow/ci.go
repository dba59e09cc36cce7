package workflow

import (
	"context"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/ci"
)

// CIOptions say which commits to judge, and how.
type CIOptions struct {
	// Base is the revision that the commits will be merged into; "" finds it.
	Base string
	// Rerun runs the checks and the proof, instead of believing the receipts. It is nil to run nothing.
	Rerun *RunOptions
	// Summarize asks for CIResult.Markdown.
	Summarize bool
}

// CIResult is the judgement of a range of commits.
type CIResult struct {
	// Against is the revision that HEAD was held against, and Base the last commit that the two share.
	Against string        `json:"against"`
	Base    string        `json:"base"`
	Changes []ci.Change   `json:"changes"`
	Issues  []fault.Issue `json:"issues"`
	Rerun   *ci.Rerun     `json:"rerun,omitempty"`
	// Markdown has the findings, and the report of each archived change.
	Markdown string `json:"-"`
}

// CI judges the commits of a pull request. It needs no database, and makes none. A refusal comes with the result.
func CI(ctx context.Context, p *project.Project, options CIOptions) (*CIResult, error) {
	gate, err := ci.Judge(ctx, p, options.Base)
	if err != nil {
		return nil, err
	}
	result := &CIResult{Against: gate.Range.Against, Base: gate.Range.Base, Changes: text.List(gate.Changes)}
	if options.Rerun != nil {
		if result.Rerun, err = gate.Rerun(ctx, options.Rerun.forChecker()); err != nil {
			return nil, err
		}
	}
	result.Issues = text.List(gate.Issues)
	if options.Summarize {
		result.Markdown = gate.Summary(result.Rerun)
	}
	return result, gate.Refusal()
}
