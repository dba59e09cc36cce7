package delivery

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/state"
)

const networkTimeout = 30 * time.Second

// observer looks at one change's delivery.
type observer struct {
	Project *project.Project
	Change  string
	// Dir is the archived folder; "" if the change is not archived yet.
	Dir string
}

// observe updates the record from Git, and if online from the remote and its
// pull requests. What was once verified stays so while it cannot be asked again.
func (o observer) observe(ctx context.Context, r *Record, online bool) error {
	if r.Complete && !online {
		return nil
	}
	earlier, v := r.Observed, Unobserved("needsVerification")
	tip := o.tip(ctx, r)
	v.ObservedCommit, v.CommitExists = o.archiveCommit(ctx, r, tip)
	v.ArchiveCommitted = v.ObservedCommit != ""
	v.BranchGone = tip == "" && !v.ArchiveCommitted && o.Project.Branch(ctx) != r.TargetBranch
	if v.ArchiveCommitted && v.ObservedCommit == earlier.ObservedCommit {
		v = earlier
	}
	if online && r.Action != "local" {
		if err := o.askRemote(ctx, r, &v); err != nil {
			return err
		}
	}
	arrived := r.Action == "local" || r.Action == "push" && v.RemoteVerified || r.Action == "pr" && v.PRVerified
	r.Complete = v.ArchiveCommitted && arrived
	if v.Status = "needsVerification"; r.Complete {
		v.Status = "complete"
	}
	r.Observed = v
	return nil
}

// tip returns the target branch's last commit, or what was pushed of it if it is deleted here.
func (o observer) tip(ctx context.Context, r *Record) string {
	tip := git.Commit(ctx, o.Project.Dir(), "refs/heads/"+r.TargetBranch)
	if tip == "" && r.Remote != "" {
		return git.Commit(ctx, o.Project.Dir(), "refs/remotes/"+r.Remote+"/"+r.TargetBranch)
	}
	return tip
}

// archiveCommit finds the commit that holds the archived folder as it is.
func (o observer) archiveCommit(ctx context.Context, r *Record, tip string) (commit text.Opt, exists bool) {
	dir := o.Project.Dir()
	if tip == "" && r.Observed.ArchiveCommitted { // the branch was merged and deleted
		return r.Observed.ObservedCommit, true
	}
	found := r.Commit
	if found == "" && tip != "" && o.Dir != "" {
		found, _ = git.Run(ctx, dir, "log", "-1", "--no-show-signature", "--format=%H", tip, "--", o.Dir)
	}
	if found == "" || git.Commit(ctx, dir, found) == "" {
		return "", false
	}
	if o.Dir == "" || tip == "" || !git.IsAncestor(ctx, dir, found, tip) {
		return "", true
	}
	if !git.Succeeds(ctx, dir, "diff", "--quiet", found, tip, "--", o.Dir) {
		return "", true
	}
	path := o.Dir + "/" + state.FileName
	raw, _ := git.Pipe(ctx, dir, nil, "cat-file", "blob", found+":./"+path)
	committed, err := state.Parse(path, o.Change, raw)
	if err != nil || !committed.Archived || committed.RunID != r.RunID {
		return "", true
	}
	if o.Project.Branch(ctx) == r.TargetBranch {
		if dirty, err := git.Dirty(ctx, o.Project.Repo, dir, o.Dir); err != nil || len(dirty) > 0 {
			return "", true
		}
	}
	return text.Opt(found), true
}

func (o observer) askRemote(ctx context.Context, r *Record, v *Verification) error {
	address, err := remoteURL(ctx, o.Project.Dir(), r.Remote)
	switch {
	case err != nil:
		v.RemoteStatus, v.Reason = unavailable, fault.From(err).Message
	case address != r.RemoteURL:
		return fault.New("DELIVERY_CHANGED", "%s no longer points to the authorized %s", r.Remote, r.RemoteURL).
			Hint("Ask the user. After a yes, authorize again with `comet state delivery %s --file - --replace`.",
				o.Change)
	default:
		v.Reason = ""
		v.RemoteStatus = o.remoteStatus(ctx, r, v)
	}
	v.RemoteVerified = v.RemoteStatus == verified || v.RemoteStatus == unavailable && v.RemoteVerified
	if r.Action == "pr" {
		v.PRStatus = o.pullRequestStatus(ctx, r, v)
		v.PRVerified = v.PRStatus == verified || v.PRStatus == unavailable && v.PRVerified
	}
	return nil
}

func (o observer) remoteStatus(ctx context.Context, r *Record, v *Verification) string {
	ref := "refs/heads/" + r.TargetBranch
	wait, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	out, err := git.Run(wait, o.Project.Dir(), "ls-remote", "--", r.Remote, ref)
	if err != nil {
		v.Reason = r.Remote + " cannot be reached: " + fault.From(err).Message
		return unavailable
	}
	for line := range strings.SplitSeq(out, "\n") {
		if head, name, _ := strings.Cut(line, "\t"); name == ref {
			return o.contains(ctx, head, v)
		}
	}
	return missing
}

// contains says whether the history of head holds the archive commit.
func (o observer) contains(ctx context.Context, head string, v *Verification) string {
	switch {
	case !v.ArchiveCommitted:
		return missing
	case git.Commit(ctx, o.Project.Dir(), head) == "":
		v.Reason = "the remote has commits that are not here yet (run `git fetch`)"
		return unavailable
	case git.IsAncestor(ctx, o.Project.Dir(), string(v.ObservedCommit), head):
		return verified
	}
	return missing
}

// pullRequest holds the fields that `gh pr list --json` and `gh pr view --json` are asked for.
type pullRequest struct {
	URL         string `json:"url"`
	State       string `json:"state"`
	HeadRefName string `json:"headRefName"`
	HeadRefOid  string `json:"headRefOid"`
}

func (o observer) pullRequestStatus(ctx context.Context, r *Record, v *Verification) string {
	requests, err := o.pullRequests(ctx, r)
	if err != nil {
		reason := err.Error()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			reason = cmp.Or(text.Clip(text.OneLine(string(exit.Stderr)), 200), reason)
		}
		v.Reason = cmp.Or(v.Reason, "gh cannot list the pull requests: "+reason)
		return unavailable
	}
	status := missing
	for _, request := range requests {
		if request.HeadRefName != r.TargetBranch || request.State != "OPEN" && request.State != "MERGED" {
			continue
		}
		switch o.contains(ctx, request.HeadRefOid, v) {
		case verified:
			v.ObservedPRURL = text.Opt(request.URL)
			return verified
		case unavailable:
			status = unavailable
		}
	}
	return status
}

func (o observer) pullRequests(ctx context.Context, r *Record) ([]pullRequest, error) {
	args := []string{"pr", "list", "--head=" + r.TargetBranch, "--state=all"}
	if r.PRURL != "" {
		args = []string{"pr", "view", r.PRURL}
	} else if repository := hostedRepository(r.RemoteURL); repository != "" {
		args = append(args, "--repo="+repository)
	}
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "gh", append(args, "--json", "url,state,headRefName,headRefOid")...)
	cmd.Dir, cmd.WaitDelay = o.Project.Dir(), time.Second
	out, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	requests := make([]pullRequest, 1)
	if r.PRURL != "" {
		return requests, json.Unmarshal(out, &requests[0])
	}
	err = json.Unmarshal(out, &requests)
	return requests, err
}
