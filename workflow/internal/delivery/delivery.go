// Package delivery records how an archived change is to be delivered, and
// observes how far that has come. It never commits, merges, pushes or opens anything.
package delivery

import (
	"cmp"
	"context"
	"database/sql/driver"
	"net/url"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
)

// The actions.
const (
	actionLocal = "local"
	actionMerge = "merge"
	actionPush  = "push"
	actionPR    = "pr"
)

// Request is the input of `state delivery --file`.
type Request struct {
	Action       string `db:"action" json:"action"`
	TargetBranch string `db:"target_branch" json:"targetBranch"`
	Remote       string `db:"remote" json:"remote,omitempty"`
	Commit       string `db:"commit_hash" json:"commit,omitempty"`
	PRURL        string `db:"pr_url" json:"prUrl,omitempty"`
	// Into is the branch that a merge is to reach.
	Into string `db:"into_branch" json:"into,omitempty"`
}

func (q *Request) hasRemote() bool { return q.Action == actionPush || q.Action == actionPR }

// Record is an authorized delivery.
type Record struct {
	SchemaVersion int `db:"-" json:"schemaVersion"`
	Request
	RunID           string       `db:"run_id" json:"changeIdentity"`
	AuthorizationID string       `db:"authorization_id" json:"authorizationId"`
	RemoteURL       string       `db:"remote_url" json:"authorizedRemoteUrl,omitempty"`
	Observed        Verification `db:"observed" json:"-"`
	Complete        bool         `db:"complete" json:"-"`

	// change is the change's name.
	change string
}

// The states of a remote or a pull request. What could not be asked is unavailable, never missing.
const (
	notChecked  = "notChecked"
	verified    = "verified"
	missing     = "missing"
	unavailable = "unavailable"
)

// Verification is what was last observed.
type Verification struct {
	Status           string   `json:"status"`
	CurrentBranch    text.Opt `json:"currentBranch"`
	CommitExists     bool     `json:"commitExists"`
	ArchiveCommitted bool     `json:"archiveCommitted"`
	ObservedCommit   text.Opt `json:"observedCommit"`
	ObservedPRURL    text.Opt `json:"observedPrUrl"`
	RemoteVerified   bool     `json:"remoteVerified"`
	PRVerified       bool     `json:"prVerified"`
	RemoteStatus     string   `json:"remoteStatus"`
	PRStatus         string   `json:"prStatus"`
	// Merged means that the branch of a merge has arrived.
	Merged bool `json:"merged,omitempty"`
	// Program is gh or glab, once one has been asked.
	Program string `json:"program,omitempty"`
	// BranchGone means that the target branch was deleted before its archive commit was seen.
	BranchGone bool `json:"branchGone,omitempty"`
	// Reason is why something is unavailable.
	Reason string `json:"reason,omitempty"`
}

// Unobserved returns the verification of a delivery that nobody has looked at.
func Unobserved(status string) Verification {
	return Verification{Status: status, RemoteStatus: notChecked, PRStatus: notChecked}
}

// Value implements driver.Valuer.
func (v Verification) Value() (driver.Value, error) { return text.Encode(v), nil }

// Scan implements sql.Scanner.
func (v *Verification) Scan(src any) error { return store.ScanJSON(src, v) }

// Load returns a change's delivery, or nil.
func Load(tx *store.Tx, runID string) (*Record, error) {
	r, err := store.One[Record](tx, "SELECT * FROM deliveries WHERE run_id = ?", runID)
	if r == nil {
		return nil, err
	}
	r.SchemaVersion = 1
	change, err := changes.ByID(tx, runID)
	if change != nil {
		r.change = change.Name
	}
	return r, err
}

// Unfinished lists the changes whose delivery is authorized and not complete.
func Unfinished(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT run_id FROM deliveries WHERE NOT complete")
}

// Withdraw forgets a change's authorization.
func Withdraw(tx *store.Tx, runID string) error {
	return tx.Exec("DELETE FROM deliveries WHERE run_id = ?", runID)
}

// Pending says what remains to be done, or "" if nothing does.
func (r *Record) Pending() string {
	if r == nil || r.Complete {
		return ""
	}
	v := r.Observed
	switch {
	case v.BranchGone:
		return "The branch " + r.TargetBranch + " is gone. Ask the user; " +
			"if its work is merged here, authorize a local delivery on this branch with --replace."
	case !v.ArchiveCommitted:
		return "Commit the archived change on " + r.TargetBranch + ", unless that is done, then verify the delivery."
	case r.Action == actionMerge:
		merge := text.Command("git", "merge", r.TargetBranch)
		return "The archive is committed. Switch to " + r.Into + ", or to its worktree, and run `" + merge + "`, " +
			"then verify the delivery."
	case v.Reason != "":
		return "The archive is committed, but " + v.Reason + ". " +
			"Mend that, then verify; do not push or open a pull request twice."
	case v.RemoteStatus == notChecked:
		return "The archive is committed. Verify first, to learn what is already on " + r.Remote + "."
	case v.RemoteStatus == missing:
		push := text.Command("git", "push", r.Remote, r.TargetBranch)
		return "The archive is committed. Run `" + push + "`, unless that is done, then verify the delivery."
	}
	return "The branch is pushed, and had no pull request when last asked. " +
		"Open one, unless that is done, with `" + r.openingCommand() + "`, then verify the delivery."
}

func (r *Record) openingCommand() string {
	report := "comet report " + r.change
	if r.Observed.Program == glab {
		create := text.Command(glab, "mr", "create", "--source-branch", r.TargetBranch, "--title", r.change, "--yes")
		return create + ` --description "$(` + report + `)"`
	}
	return report + " | " +
		text.Command(gh, "pr", "create", "--head", r.TargetBranch, "--title", r.change, "--body-file", "-")
}

func invalid(format string, args ...any) error {
	return fault.New("DELIVERY_INVALID", format, args...).
		Hint(`Give {"action":"local|merge|push|pr","targetBranch":"the change's own branch"}, ` +
			`and optionally into, remote, commit and prUrl.`)
}

// Normalize checks the request by itself and fills in the default remote.
func (q *Request) Normalize() error {
	if q.Action = strings.ToLower(strings.TrimSpace(q.Action)); q.hasRemote() {
		q.Remote = cmp.Or(q.Remote, "origin")
	}
	switch {
	case !slices.Contains([]string{actionLocal, actionMerge, actionPush, actionPR}, q.Action):
		return invalid("action cannot be %q", q.Action)
	case q.TargetBranch == "":
		return invalid("targetBranch is required")
	case !q.hasRemote() && q.Remote != "":
		return invalid("a %s delivery has no remote", q.Action)
	case q.Into != "" && q.Action != actionMerge:
		return invalid("into goes with the action merge")
	case strings.HasPrefix(q.Remote, "-") || strings.ContainsAny(q.Remote, ": \t\n\\"):
		return invalid("remote must be a remote's name, such as origin")
	case q.Commit != "" && !isFullHash(q.Commit):
		return invalid("commit must be a full hash")
	case q.PRURL != "" && q.Action != actionPR:
		return invalid("prUrl goes with the action pr")
	}
	return nil
}

func isFullHash(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}

// newRecord makes the record for a first request.
func (d *Deliveries) newRecord(ctx context.Context, runID string, q Request) (_ *Record, err error) {
	if q.Action == actionMerge {
		if q.Into, err = d.mergeBase(ctx, q); err != nil {
			return nil, err
		}
	}
	r := &Record{
		SchemaVersion: 1, Request: q, RunID: runID, AuthorizationID: text.RandomID(20),
		Observed: Unobserved("needsVerification"),
	}
	if !q.hasRemote() {
		return r, nil
	}
	remote, err := findPushRemote(ctx, d.Project.Dir(), q.Remote)
	if err != nil {
		return nil, err
	}
	r.RemoteURL = remote.push
	return r, r.checkPRURL(ctx, d.Project.Dir())
}

// amend adds a commit or a pull request's URL. What the user authorized cannot change.
func (r *Record) amend(ctx context.Context, dir string, q Request) error {
	otherCommit := q.Commit != "" && r.Commit != "" && q.Commit != r.Commit
	otherPlace := q.TargetBranch != r.TargetBranch || q.Remote != r.Remote || q.Into != "" && q.Into != r.Into
	if q.Action != r.Action || otherPlace || otherCommit {
		return fault.New("DELIVERY_CHANGED", "the authorized delivery is %s on %s, and only prUrl may change",
			r.Action, r.TargetBranch).Hint("If the user wants another delivery, add --replace.")
	}
	if q.Commit != "" && q.Commit != r.Commit || q.PRURL != "" && q.PRURL != r.PRURL {
		r.Commit, r.PRURL = cmp.Or(q.Commit, r.Commit), cmp.Or(q.PRURL, r.PRURL)
		r.Observed, r.Complete = Unobserved("needsVerification"), false
	}
	return r.checkPRURL(ctx, dir)
}

// checkPRURL refuses a pull request that is in the repository of no remote.
func (r *Record) checkPRURL(ctx context.Context, dir string) error {
	if r.PRURL == "" {
		return nil
	}
	page, err := url.Parse(r.PRURL)
	if err != nil || page.Scheme != "https" || page.User != nil || page.Host == "" {
		return invalid("prUrl must be an https address without credentials")
	}
	known := repositories(ctx, dir, r.Remote)
	if len(known) == 0 || slices.ContainsFunc(known, func(hosted repository) bool { return hosted.holds(page) }) {
		return nil
	}
	return fault.New("DELIVERY_INVALID", "prUrl is not in the repository %s, nor in another remote's", known[0]).
		Hint("If %s is a fork, add the original with `git remote add upstream URL`.", r.Remote)
}
