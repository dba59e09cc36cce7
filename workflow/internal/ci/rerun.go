package ci

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checks"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/results"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/testcode"
)

// Rerun is what the checks have shown here.
type Rerun struct {
	// Commands are the checks that were to run.
	Commands []string `json:"commands"`
	// Passed is false if one of them has failed.
	Passed bool `json:"passed"`
	// Proof is nil with `proof: off`, and after a failure.
	Proof *proof.Proof `json:"proof"`
}

// trial treats the whole range as one change, in a database that lasts as long as the command.
type trial struct {
	*Gate
	prover *proof.Prover
	change *changes.Change
}

// Rerun runs the checks and works out the proof of the range. Of the receipts it believes only the
// reasons that people gave for tests.
func (g *Gate) Rerun(ctx context.Context, options checks.Options) (*Rerun, error) {
	dir, err := os.MkdirTemp("", "comet-ci-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	p := *g.layout.Project
	p.DBPath = filepath.Join(project.Resolve(dir), "comet.db")
	db, err := store.Open(ctx, &p)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	t, err := g.newTrial(ctx, db, &p)
	if err != nil {
		return nil, err
	}
	options.Local = true
	return t.run(ctx, options)
}

func (g *Gate) newTrial(ctx context.Context, db *store.DB, p *project.Project) (*trial, error) {
	l, err := layout.Of(p)
	if err != nil {
		return nil, err
	}
	_, earlierSettings, err := g.settings(ctx)
	if err != nil {
		return nil, err
	}
	earlier, _ := p.ParseConfig(earlierSettings) // this branch may be the one that mends it
	earlier = cmp.Or(earlier, l.Config)
	l.Config.Proof = stricter(l.Config.Proof, earlier.Proof)

	table := changes.Table{DB: db, Actor: store.Actor{Kind: store.System}}
	inputs := &evidence.Reader{Layout: l, Store: db.Dir()}
	t := &trial{Gate: g, change: &changes.Change{Row: changes.Row{
		State: state.New("tweak", l.Config.Classic), Name: "ci", Home: p.Dir(), Dir: l.ChangeDir("ci"),
	}}}
	t.change.RunID, t.change.Phase = text.RandomID(20), state.Build
	t.prover = &proof.Prover{
		Changes: table, Layout: l, Checker: &checks.Checker{Changes: table, Layout: l, Inputs: inputs},
		Bases: &baseline.Keeper{DB: db, Inputs: inputs},
	}
	start, err := t.start(ctx, slices.Concat(earlier.Checks.Build, earlier.Checks.Verify))
	if err != nil {
		return nil, err
	}
	return t, db.Write(ctx, func(tx *store.Tx) error {
		if err := changes.Put(tx, &t.change.Row); err != nil {
			return err
		}
		if err := start.Save(tx); err != nil {
			return err
		}
		return t.acceptReasons(tx)
	})
}

func stricter(a, b project.ProofMode) project.ProofMode {
	modes := []project.ProofMode{project.ProofOff, project.ProofWarn, project.ProofEnforce, project.ProofStrict}
	return modes[max(slices.Index(modes, a), slices.Index(modes, b))]
}

// start gives the base file by file. Given as a commit, it would follow this clone's merges, and take in the range.
func (t *trial) start(ctx context.Context, pins project.Commands) (*baseline.Start, error) {
	inputs := t.prover.Checker.Inputs
	content, err := inputs.Content(ctx)
	if err != nil {
		return nil, err
	}
	tree := testcode.TreeOf(content.Files)
	for name, file := range t.changed {
		delete(tree, name)
		if file.Before.ID != "" && inputs.IsSource(name) {
			tree[name] = file.Before
		}
	}
	return &baseline.Start{
		RunID: t.change.RunID, Home: t.change.Home, Uncommitted: slices.Collect(maps.Values(tree)),
		Pins: store.List[project.Command](pins),
	}, nil
}

func (t *trial) acceptReasons(tx *store.Tx) error {
	type answer struct {
		kind   results.Finding
		test   proof.Name
		reason string
	}
	var answers []answer
	for _, r := range t.receipts {
		if r.Proof == nil {
			continue
		}
		answers = append(answers, answer{kind: results.Waiver, reason: r.Proof.Waiver})
		for _, test := range r.Proof.Lost {
			answers = append(answers, answer{results.Lost, test.Name, string(test.Reason)})
		}
		for _, test := range r.Proof.Known {
			answers = append(answers, answer{results.Known, test.Name, string(test.Reason)})
		}
	}
	for _, a := range slices.DeleteFunc(answers, func(a answer) bool { return a.reason == "" }) {
		keys := []results.Key{{Suite: a.test.Suite, Name: a.test.Test}}
		if err := results.Accept(tx, t.change.RunID, a.kind, keys, a.reason); err != nil {
			return err
		}
	}
	return nil
}

// commands are the pins. Without any, they are what the receipts say passed, or else the detected ones.
func (t *trial) commands() (commands project.Commands) {
	candidates := t.prover.Checker.Inputs.Pins()
	if len(candidates) == 0 {
		candidates = t.recordedCommands()
	}
	if len(candidates) == 0 {
		detected := t.prover.Checker.Known()
		candidates = slices.Concat(detected.Build, detected.Verify)
	}
	for _, command := range candidates {
		if !evidence.Among(commands, command) {
			commands = append(commands, command)
		}
	}
	return commands
}

func (t *trial) recordedCommands() (commands project.Commands) {
	for _, r := range t.receipts {
		for _, check := range r.Checks {
			if !check.ByHand && check.ExitCode == 0 {
				commands = append(commands, project.Command{Argv: check.Argv, Cwd: cmp.Or(check.Cwd, ".")})
			}
		}
	}
	return commands
}

func (t *trial) run(ctx context.Context, options checks.Options) (*Rerun, error) {
	commands := t.commands()
	if len(commands) == 0 {
		return nil, fault.New("CHECK_COMMAND_REQUIRED", "no check command is pinned, and none was detected").
			Hint("Pin one under checks in %s.", project.ConfigPath)
	}
	result := &Rerun{}
	for _, command := range commands {
		result.Commands = append(result.Commands, command.String())
	}
	ran, failure := t.prover.Checker.Run(ctx, t.change, state.Verify, commands, options)
	if failure != nil && ran == nil {
		return nil, failure
	}
	if failure != nil {
		t.addFailure(fault.From(failure))
		return result, nil
	}
	result.Passed = true
	if err := t.prover.Update(ctx, t.change, options.Timeout); err != nil {
		return nil, err
	}
	var err error
	if result.Proof, err = t.readProof(ctx); result.Proof == nil || err != nil {
		return result, err
	}
	return result, t.judgeProof(result.Proof)
}

// addFailure leaves out the hint, which leads to a log that is about to go.
func (t *trial) addFailure(failure *fault.Error) {
	t.add(fault.Issue{Code: failure.Code, Message: failure.Message, Remediation: "Its output is above. Mend the cause."})
	t.add(failure.Issues...)
}

// readProof gathers the scenarios of each change that the range archives.
func (t *trial) readProof(ctx context.Context) (*proof.Proof, error) {
	judge, err := t.prover.Checker.LatestJudge(ctx, t.change)
	if err != nil {
		return nil, err
	}
	whole, err := t.prover.Read(ctx, t.change, judge)
	if whole == nil || err != nil {
		return nil, err
	}
	whole.Base, whole.Scenarios = t.Range.Base, []proof.Scenario{}
	for _, c := range t.Changes {
		if c.Status != archived {
			continue
		}
		inFolder := *t.change
		inFolder.Dir = c.Dir
		part, err := t.prover.Read(ctx, &inFolder, judge)
		if err != nil {
			return nil, err
		}
		whole.Scenarios = append(whole.Scenarios, part.Scenarios...)
	}
	return whole, nil
}

// judgeProof asks what the Verify guard would. Its remedies are for a change that is still open.
func (t *trial) judgeProof(proven *proof.Proof) error {
	mode := t.prover.Layout.Config.Proof
	if mode == project.ProofStrict && proven.Level == proof.Empty {
		mode = project.ProofEnforce // no test can need a range without source
	}
	issues, err := rules.ProofIssues(&rules.Facts{
		State: &t.change.State, Name: t.change.Name, ProofMode: mode, Proof: rules.Known(proven),
	})
	for _, issue := range issues {
		issue.Argv, issue.Remediation = nil, "Mend it under a new change on this branch, and archive that."
		t.add(issue)
	}
	return err
}
