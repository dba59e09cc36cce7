// Package checkpoints records how far a change's tasks have come between their start and their tick.
package checkpoints

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/tasklist"
)

// MaxSize is the limit of a checkpoint's JSON, in bytes.
const MaxSize = 64 << 10

// The checkpoint's projections, inside the change's folder.
const (
	JSONFile     = ".comet/coordination.json"
	MarkdownFile = ".comet/subagent-progress.md"
)

// Checkpoint records how far some tasks have come between their start and their tick.
type Checkpoint struct {
	SchemaVersion int                `db:"-" json:"schemaVersion"`
	RunID         string             `db:"run_id" json:"-"`
	TaskIDs       store.List[string] `db:"task_ids" json:"taskIds"`
	Revision      string             `db:"revision" json:"revision"`
	Stage         string             `db:"stage" json:"stage"`
	SessionID     string             `db:"session_id" json:"sessionId"`
	Evidence      store.List[string] `db:"evidence" json:"evidence"`
	Unresolved    store.List[string] `db:"unresolved" json:"unresolved"`
	ReviewRounds  int                `db:"review_rounds" json:"reviewRounds"`
}

// Parse reads and checks a checkpoint. source names it in errors.
func Parse(source string, raw []byte) (*Checkpoint, error) {
	// Every key is required, so a missing one must show as an impossible value.
	p := &Checkpoint{ReviewRounds: -1}
	if err := text.JSON(source, raw, p); err != nil {
		return nil, err
	}
	p.Stage = strings.ToLower(strings.TrimSpace(p.Stage))
	if problem := p.problem(); problem != "" {
		return nil, fault.New("CHECKPOINT_INVALID", "%s", problem).At(source, 0).
			Hint(`Give {"schemaVersion":1,"taskIds":["ID"],"revision":"REVISION","stage":"implementing",` +
				`"sessionId":"ID","evidence":[],"unresolved":[],"reviewRounds":0}.`)
	}
	return p, nil
}

func (p *Checkpoint) problem() string {
	stages := []string{"implementing", "task-review", "checkoff", "done", "blocked"}
	switch {
	case p.SchemaVersion != 1:
		return "schemaVersion must be 1"
	case len(p.TaskIDs) == 0 || len(slices.Compact(slices.Sorted(slices.Values(p.TaskIDs)))) != len(p.TaskIDs):
		return "taskIds must name at least one task, and each once"
	case !slices.Contains(stages, p.Stage):
		return "stage must be one of " + strings.Join(stages, ", ")
	case p.Revision == "" || p.SessionID == "":
		return "revision and sessionId are both required"
	case p.ReviewRounds < 0:
		return "reviewRounds must be a whole number, 0 or more"
	}
	return cmp.Or(
		listProblem("taskIds", p.TaskIDs),
		listProblem("revision", []string{p.Revision}),
		listProblem("sessionId", []string{p.SessionID}),
		listProblem("evidence", p.Evidence),
		listProblem("unresolved", p.Unresolved),
	)
}

func listProblem(key string, values []string) string {
	if values == nil || len(values) > 200 {
		return key + " must be a list of at most 200 strings"
	}
	for _, value := range values {
		tooLong := utf8.RuneCountInString(value) > 4096
		if strings.TrimSpace(value) == "" || tooLong || strings.ContainsFunc(value, unicode.IsControl) {
			return key + " must hold text that is not blank, on one line, of at most 4096 characters"
		}
	}
	return ""
}

// OfClaim returns the checkpoint that is kept with a claim, or nil.
func OfClaim(claim *tasklist.Claim) *Checkpoint {
	saved := &Checkpoint{}
	if store.ScanJSON(claim.Checkpoint, saved) != nil {
		return nil
	}
	return saved
}

func (p *Checkpoint) summary() string { return p.Stage + ": " + text.Some(p.TaskIDs, 5) }

// Markdown writes the checkpoint for a reader.
func (p *Checkpoint) Markdown(change string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# Progress of %s\n\n", change)
	out.WriteString("Written by `comet state checkpoint`. Only tasks.md says what is done.\n\n")
	fmt.Fprintf(&out, "- Tasks: %s\n- Stage: %s\n- Session: %s\n- Review rounds used: %d\n- Revision: %s\n",
		strings.Join(p.TaskIDs, ", "), p.Stage, p.SessionID, p.ReviewRounds, p.Revision)
	section := func(title string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&out, "\n## %s\n\n- %s\n", title, strings.Join(items, "\n- "))
		}
	}
	section("Evidence", p.Evidence)
	section("Unresolved", p.Unresolved)
	return out.String()
}
