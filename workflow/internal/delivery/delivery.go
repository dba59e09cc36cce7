// Package delivery records how an archived change is to be delivered, and
// observes how far that has come. It never commits, pushes or opens anything.
package delivery

import (
	"cmp"
	"context"
	"database/sql/driver"
	"net/url"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
)

// Request is the input of `state delivery --file`.
type Request struct {
	Action       string `db:"action" json:"action"`
	TargetBranch string `db:"target_branch" json:"targetBranch"`
	Remote       string `db:"remote" json:"remote,omitempty"`
	Commit       string `db:"commit_hash" json:"commit,omitempty"`
	PRURL        string `db:"pr_url" json:"prUrl,omitempty"`
}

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
	case v.Reason != "":
		return "The archive is committed, but " + v.Reason + ". " +
			"Mend that, then verify; do not push or open a pull request twice."
	case v.RemoteStatus == notChecked:
		return "The archive is committed. Verify first, to learn what is already on " + r.Remote + "."
	case v.RemoteStatus == missing:
		push := text.Command("git", "push", r.Remote, r.TargetBranch)
		return "The archive is committed. Run `" + push + "`, unless that is done, then verify the delivery."
	}
	create := text.Command("gh", "pr", "create", "--head", r.TargetBranch, "--title", r.change, "--body-file", "-")
	return "The branch is pushed, and had no pull request when last asked. " +
		"Open one, unless that is done, with `comet report " + r.change + " | " + create + "`, then verify the delivery."
}

func invalid(format string, args ...any) error {
	return fault.New("DELIVERY_INVALID", format, args...).
		Hint(`Give {"action":"local|push|pr","targetBranch":"the change's own branch"}, ` +
			`and optionally remote, commit and prUrl.`)
}

// Normalize checks the request by itself and fills in the default remote.
func (q *Request) Normalize() error {
	if q.Action = strings.ToLower(strings.TrimSpace(q.Action)); q.Action != "local" {
		q.Remote = cmp.Or(q.Remote, "origin")
	}
	switch {
	case !slices.Contains([]string{"local", "push", "pr"}, q.Action):
		return invalid("action cannot be %q", q.Action)
	case q.TargetBranch == "":
		return invalid("targetBranch is required")
	case q.Action == "local" && q.Remote != "":
		return invalid("a local delivery has no remote")
	case strings.HasPrefix(q.Remote, "-") || strings.ContainsAny(q.Remote, ": \t\n\\"):
		return invalid("remote must be a remote's name, such as origin")
	case q.Commit != "" && !isFullHash(q.Commit):
		return invalid("commit must be a full hash")
	case q.PRURL != "" && q.Action != "pr":
		return invalid("prUrl goes with the action pr")
	}
	return nil
}

func isFullHash(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}

// newRecord makes the record for a first request.
func newRecord(ctx context.Context, dir, runID string, q Request) (*Record, error) {
	r := &Record{
		SchemaVersion: 1, Request: q, RunID: runID, AuthorizationID: text.RandomID(20),
		Observed: Unobserved("needsVerification"),
	}
	if q.Action == "local" {
		return r, nil
	}
	var err error
	if r.RemoteURL, err = remoteURL(ctx, dir, q.Remote); err != nil {
		return nil, err
	}
	return r, r.checkPRURL()
}

// Amend adds a commit or a pull request's URL. What the user authorized cannot change.
func (r *Record) Amend(q Request) error {
	otherCommit := q.Commit != "" && r.Commit != "" && q.Commit != r.Commit
	if q.Action != r.Action || q.TargetBranch != r.TargetBranch || q.Remote != r.Remote || otherCommit {
		return fault.New("DELIVERY_CHANGED", "the authorized delivery is %s on %s, and only prUrl may change",
			r.Action, r.TargetBranch).Hint("If the user wants another delivery, add --replace.")
	}
	if q.Commit != "" && q.Commit != r.Commit || q.PRURL != "" && q.PRURL != r.PRURL {
		r.Commit, r.PRURL = cmp.Or(q.Commit, r.Commit), cmp.Or(q.PRURL, r.PRURL)
		r.Observed, r.Complete = Unobserved("needsVerification"), false
	}
	return r.checkPRURL()
}

func (r *Record) checkPRURL() error {
	if r.PRURL == "" {
		return nil
	}
	parsed, err := url.Parse(r.PRURL)
	if err != nil || parsed.Scheme != "https" || parsed.User != nil || parsed.Host == "" {
		return invalid("prUrl must be an https address without credentials")
	}
	repository, address := hostedRepository(r.RemoteURL), strings.ToLower(parsed.Hostname()+parsed.Path)
	if repository != "" && !strings.HasPrefix(address, strings.ToLower(repository)+"/") {
		return invalid("prUrl is not in the repository %s", repository)
	}
	return nil
}

// remoteURL returns the one address that a remote fetches from and pushes to.
func remoteURL(ctx context.Context, dir, remote string) (string, error) {
	fetch, err := git.Run(ctx, dir, "remote", "get-url", "--all", remote)
	if err != nil {
		return "", fault.New("REMOTE_UNAVAILABLE", "there is no remote named %s", remote).
			Hint("Add it with `git remote add`, or deliver with the action local.")
	}
	push, _ := git.Run(ctx, dir, "remote", "get-url", "--all", "--push", remote)
	if push != fetch || strings.Contains(fetch, "\n") {
		return "", fault.New("DELIVERY_INVALID", "%s does not fetch from and push to one address", remote).
			Hint("Use a remote that does, so that the push can be verified.")
	}
	if git.HasCredentials(fetch) {
		return "", fault.New("DELIVERY_INVALID", "the address of %s holds credentials", remote).
			Hint("Move them to a Git credential helper.")
	}
	return fetch, nil
}

// hostedRepository returns HOST/OWNER/REPO, or "" for a remote on this machine.
func hostedRepository(remote string) string {
	host, path, scpLike := strings.Cut(remote, ":")
	if parsed, err := url.Parse(remote); err == nil && strings.Contains(remote, "://") {
		host, path = parsed.Hostname(), parsed.Path
	} else if !scpLike || len(host) == 1 || strings.Contains(host, "/") {
		return ""
	}
	if host = host[strings.LastIndexByte(host, '@')+1:]; host == "" {
		return ""
	}
	return host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git")
}
