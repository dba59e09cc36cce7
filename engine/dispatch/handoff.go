package dispatch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"comet/engine/clones"
	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/maps"
	"comet/engine/project"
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

// checkout is the caller's worktree, as it was before the write lock was taken.
type checkout struct {
	dir, commit, branch string
	// unclean is why the worktree does not hold exactly that commit, or nil.
	unclean error
}

func checkoutOf(ctx context.Context, p *project.Project) checkout {
	c := checkout{dir: p.Dir()}
	if p.Repo == nil {
		c.unclean = fault.New("NOT_A_REPOSITORY", "a reviewed task is tested by its commit").
			Hint("Use the mode session outside Git.")
		return c
	}
	var dirty []string
	dirty, c.unclean = git.Dirty(ctx, p.Repo, c.dir)
	c.commit = git.Head(ctx, c.dir)
	if branch := p.Repo.Branch(ctx); isPlainBranch(branch) {
		c.branch = branch
	}
	if len(dirty) > 0 || c.commit == "" {
		c.unclean = fault.New("WORKTREE_DIRTY", "not committed: %s", text.Some(dirty, 5)).
			Hint("Commit the work, keep the report's JSON outside the worktree or pass it on standard input, " +
				"then run this again.")
	}
	return c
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
		view.Notice = kept.pushAdvice()
	}
	return view, nil
}

// pushed reports whether a remote-tracking branch has the commit.
func (c checkout) pushed(ctx context.Context) bool {
	unpushed, err := git.Run(ctx, c.dir, "rev-list", "--max-count=1", c.commit, "--not", "--remotes")
	return err == nil && unpushed == ""
}

// testableIn refuses a Tester that is in the Executor's worktree, or not on its commit.
func (r *Record) testableIn(tx *store.Tx, here checkout) error {
	author, err := holderOf(tx, r.lineageID())
	wanted := r.Reports.Handoff.Commit
	const elsewhere = "this worktree is not at the commit that was handed off"
	switch {
	case err != nil:
		return err
	case author.Worktree == here.dir:
		return fault.New("WRONG_WORKTREE", "a Tester works in a worktree of its own").
			Hint("Run `git worktree add --detach DIR %s`, go there, and run `comet workbench --rebind`.", wanted)
	case here.unclean != nil:
		return here.unclean
	case here.commit != wanted && author.ID == "":
		return fault.New("CONFLICT", elsewhere).Hint("%s", r.Reports.Handoff.fetchAdvice())
	case here.commit != wanted:
		return fault.New("CONFLICT", elsewhere).Hint("Run `git switch --detach %s`.", wanted)
	}
	return nil
}

// Test makes the caller the assignment's Tester.
func Test(ctx context.Context, s *maps.Service, id string) (*View, error) {
	here := checkoutOf(ctx, s.Project)
	apply := func(tx *store.Tx, r *Record) error {
		r.setTesterID(s.Caller.LineageID())
		return r.testableIn(tx, here)
	}
	return report{event: "test", content: s.Caller.LineageID(), apply: apply}.send(ctx, s, id)
}

// Verdict is a Tester's result: passed, failed or incomplete.
type Verdict struct {
	OperationID string  `json:"operationId,omitempty"`
	Verdict     string  `json:"verdict"`
	Summary     string  `json:"summary,omitempty"`
	Checks      []Check `json:"checks"`
}

// Judge records the Tester's verdict. A pass covers every item of the handoff.
func Judge(ctx context.Context, s *maps.Service, id string, verdict Verdict) (*View, error) {
	var event, outcome string
	switch verdict.Verdict {
	case "passed":
		event, outcome = "pass", "success"
	case "failed", "incomplete":
		event, outcome = "fail", "failed"
	default:
		const checks = `[{"id":"1","status":"passed","evidence":"TEXT"}]`
		const form = `{"operationId":"ID","verdict":"passed|failed|incomplete","summary":"TEXT","checks":%s}`
		return nil, invalid("a verdict is "+form, checks)
	}
	here := checkoutOf(ctx, s.Project)
	apply := func(tx *store.Tx, r *Record) error {
		if err := verdict.supportedFor(r.Reports.Handoff); err != nil {
			return err
		}
		r.Reports.Verdict, r.Outcome = &verdict, text.Opt(outcome)
		return r.testableIn(tx, here)
	}
	p := report{event: event, operationID: verdict.OperationID, content: verdict, gist: verdict.findings(), apply: apply}
	return p.send(ctx, s, id)
}

// findings are the summary, and the checks that did not pass. v may be nil.
func (v *Verdict) findings() string {
	if v == nil {
		return ""
	}
	lines := []string{v.Summary}
	for _, c := range v.Checks {
		if c.Status != "passed" {
			lines = append(lines, strings.TrimSpace("Check "+c.ID+" "+c.Status+". "+c.Evidence))
		}
	}
	return text.Clip(strings.TrimSpace(strings.Join(lines, "\n")), maxReport)
}

// supportedFor refuses a pass that leaves out an item of the handoff, or has a check that did not pass.
func (v Verdict) supportedFor(handoff *Handoff) error {
	if v.Verdict != "passed" {
		return nil
	}
	anyFailed := slices.ContainsFunc(v.Checks, func(c Check) bool { return c.Status != "passed" })
	for _, item := range handoff.CITodo.Items {
		covered := slices.ContainsFunc(v.Checks, func(c Check) bool { return c.ID == item.ID })
		if anyFailed || !covered {
			return invalid("a pass needs every check passed, %s among them", item.ID)
		}
	}
	return nil
}
