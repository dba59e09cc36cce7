package dispatch

import (
	"cmp"
	"context"
	"strings"

	"comet/engine/clones"
	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
)

// Handoff is an Executor's finished commit, and what the Tester is to check.
type Handoff struct {
	OperationID string `json:"operationId,omitempty"`
	// Summary becomes the memory; without one, the experiences do.
	Summary string `json:"summary,omitempty"`
	CITodo  struct {
		Items []Check `json:"items"`
	} `json:"ciTodo"`
	UnitTests   any `json:"unitTests,omitempty"`
	Experiences any `json:"experiences,omitempty"`
	// Commit and Branch are filled in by comet.
	Commit string `json:"commit,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// Check is one thing to verify, and in a verdict how it went.
type Check struct {
	ID          string `json:"id"`
	Description string `json:"description,omitempty"`
	Status      string `json:"status,omitempty"`
	Evidence    string `json:"evidence,omitempty"`
}

// memory is the summary, or else the experiences.
func (h *Handoff) memory() string {
	memory := cmp.Or(h.Summary, h.experiences())
	return text.Clip(strings.TrimSpace(memory), maxReport)
}

func (h *Handoff) experiences() string {
	list, isList := h.Experiences.([]any)
	if !isList {
		plain, _ := h.Experiences.(string)
		return plain
	}
	lines := make([]string, len(list))
	for i, experience := range list {
		plain, _ := experience.(string)
		lines[i] = cmp.Or(plain, text.Encode(experience))
	}
	return strings.Join(lines, "\n")
}

func (h *Handoff) valid() bool {
	seen := map[string]bool{}
	for _, item := range h.CITodo.Items {
		if item.ID == "" || item.Description == "" || seen[item.ID] {
			return false
		}
		seen[item.ID] = true
	}
	return len(seen) > 0 && h.memory() != "" && h.Commit == "" && h.Branch == ""
}

// isPlainBranch reports whether `git fetch` would take a name for a branch, and for no option or refspec.
func isPlainBranch(name string) bool {
	return clones.IsLine(name) && strings.IndexAny(name, "-+^") != 0 && !strings.ContainsAny(name, ": *")
}

// fetchAdvice tells a Tester in another clone how to get the commit. comet carries no code.
func (h *Handoff) fetchAdvice() string {
	fetch := text.Command("git", "fetch", "origin", cmp.Or(h.Branch, h.Commit))
	return "The commit is from another clone: run `" + fetch + "`, then `git switch --detach " + h.Commit + "`."
}

// pushAdvice tells an Executor how to let other clones have the commit.
func (h *Handoff) pushAdvice() string {
	push := text.Command("git", "push", "origin", cmp.Or(h.Branch, "HEAD:refs/heads/BRANCH"))
	return "No remote is known to have this commit. For a Tester in another clone, run `" + push + "`."
}

// HandOff gives a clean commit to the Testers.
func HandOff(ctx context.Context, s *maps.Service, id string, handoff Handoff) (*View, error) {
	if !handoff.valid() {
		const ciTodo = `{"items":[{"id":"1","description":"WHAT TO CHECK"}]}`
		const form = `{"operationId":"ID","summary":"RESULT","ciTodo":` + ciTodo + "}"
		return nil, invalid("a handoff is %s, each item with its own id", form)
	}
	here := checkoutOf(ctx, s.Project)
	handoff.Commit = here.commit // part of the content: after another commit it is no longer a retry
	kept := handoff
	kept.Branch = here.branch
	apply := func(_ *store.Tx, r *Record) error {
		r.Reports.Handoff, r.Reports.Verdict = &kept, nil
		r.Summary = text.Opt(handoff.memory())
		return here.unclean
	}
	p := report{event: "handoff", operationID: handoff.OperationID, content: handoff, gist: kept.memory(), apply: apply}
	view, err := p.send(ctx, s, id)
	if err != nil {
		return nil, err
	}
	if view.Travel != neverSent && !here.pushed(ctx) {
		view.addNotice(kept.pushAdvice())
	}
	return view, nil
}
