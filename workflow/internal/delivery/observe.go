package delivery

import (
	"cmp"
	"context"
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
	if r.Action == actionMerge {
		o.observeMerge(ctx, r, tip, &v)
	}
	if online && r.hasRemote() {
		if err := o.askRemote(ctx, r, &v); err != nil {
			return err
		}
	}
	arrived := r.Action == actionLocal || v.Merged || r.Action == actionPush && v.RemoteVerified || v.PRVerified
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
	if found == "" {
		found = o.lastTouch(ctx, tip)
	}
	if found == "" || git.Commit(ctx, dir, found) == "" {
		return "", false
	}
	if o.Dir == "" || tip == "" || !git.IsAncestor(ctx, dir, found, tip) || !o.holdsArchive(ctx, r, found, tip) {
		return "", true
	}
	if o.Project.Branch(ctx) == r.TargetBranch {
		if dirty, err := git.Dirty(ctx, o.Project.Repo, dir, o.Dir); err != nil || len(dirty) > 0 {
			return "", true
		}
	}
	return text.Opt(found), true
}

// lastTouch returns the last commit up to tip that changed the archived folder, or "".
func (o observer) lastTouch(ctx context.Context, tip string) string {
	if tip == "" || o.Dir == "" {
		return ""
	}
	found, _ := git.Run(ctx, o.Project.Dir(), "rev-list", "--max-count=1", tip, "--", o.Dir)
	return found
}

// holdsArchive reports whether a commit has this change's archived folder, and tip has the same.
func (o observer) holdsArchive(ctx context.Context, r *Record, commit, tip string) bool {
	dir := o.Project.Dir()
	if !git.Succeeds(ctx, dir, "diff-tree", "--quiet", "-r", commit, tip, "--", o.Dir) {
		return false
	}
	path := o.Dir + "/" + state.FileName
	raw, _ := git.Pipe(ctx, dir, nil, "cat-file", "blob", commit+":./"+path)
	committed, err := state.Parse(path, o.Change, raw)
	return err == nil && committed.Archived && committed.RunID == r.RunID
}

func (o observer) askRemote(ctx context.Context, r *Record, v *Verification) error {
	remote, err := findPushRemote(ctx, o.Project.Dir(), r.Remote)
	switch {
	case err != nil:
		v.RemoteStatus, v.Reason = unavailable, fault.From(err).Message
	case remote.push != r.RemoteURL:
		return fault.New("DELIVERY_CHANGED", "%s no longer points to the authorized %s", r.Remote, r.RemoteURL).
			Hint("Ask the user. After a yes, authorize again with `comet state delivery %s --file - --replace`.",
				o.Change)
	default:
		v.Reason = ""
		v.RemoteStatus = o.remoteStatus(ctx, remote, r.TargetBranch, v)
	}
	v.RemoteVerified = v.RemoteStatus == verified || v.RemoteStatus == unavailable && v.RemoteVerified
	if r.Action == actionPR {
		v.PRStatus = o.pullRequestStatus(ctx, r, v)
		v.PRVerified = v.PRStatus == verified || v.PRStatus == unavailable && v.PRVerified
	}
	return nil
}

func (o observer) remoteStatus(ctx context.Context, remote remote, branch string, v *Verification) string {
	ref := "refs/heads/" + branch
	wait, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	out, err := git.Run(wait, o.Project.Dir(), "ls-remote", "--", remote.pushedTo(), ref)
	if err != nil {
		v.Reason = remote.name + " cannot be reached: " + fault.From(err).Message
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

func (o observer) pullRequestStatus(ctx context.Context, r *Record, v *Verification) string {
	places := repositories(ctx, o.Project.Dir(), r.Remote)
	if len(places) == 0 {
		places = []repository{{}}
	}
	forge := chooseForge(ctx, o.Project.Dir(), r.PRURL, places[0])
	v.Program = forge.program
	var requests []pullRequest
	var err error
	if r.PRURL != "" {
		requests, err = forge.view(ctx, r.PRURL)
	} else {
		requests, err = forge.listAll(ctx, places, r.TargetBranch)
	}
	status := o.among(ctx, requests, r.TargetBranch, v)
	if err != nil && status != verified {
		v.Reason = cmp.Or(v.Reason, forge.program+" cannot list the pull requests: "+err.Error())
		return unavailable
	}
	return status
}

// among says whether one of a branch's pull requests holds the archive commit.
func (o observer) among(ctx context.Context, requests []pullRequest, branch string, v *Verification) string {
	status := missing
	for _, request := range requests {
		if request.branch != branch || !request.counts {
			continue
		}
		switch o.contains(ctx, request.head, v) {
		case verified:
			v.ObservedPRURL = text.Opt(request.url)
			return verified
		case unavailable:
			status = unavailable
		}
	}
	return status
}
