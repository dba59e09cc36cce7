// Package gitrange finds the commits that a branch adds to the one it will be merged into, and the
// files that they change. It needs no database and writes nothing.
package gitrange

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/text"
)

// Range runs from the commit Base to HEAD.
type Range struct {
	// Against is the revision that HEAD was held against, and Base the last commit that the two share.
	Against, Base string

	dir string
}

// Find returns the range against a revision. Without one it takes the target that the CI service
// names, or else the main branch. On that branch itself, the range is the last commit.
func Find(ctx context.Context, p *project.Project, revision string) (*Range, error) {
	if p.Repo == nil {
		return nil, fault.New("NOT_A_REPOSITORY", "there are no commits to compare outside Git").
			Hint("Run it in a clone of the project.")
	}
	if revision != "" {
		return against(ctx, p, revision, "origin/"+revision)
	}
	if target := cmp.Or(p.Getenv("GITHUB_BASE_REF"), p.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")); target != "" {
		return against(ctx, p, "origin/"+target, target)
	}
	main := mainBranch(ctx, p)
	if main == "" {
		return nil, lacksHistory(ctx, p, "this clone has no main branch to compare with")
	}
	r, err := against(ctx, p, main)
	if err != nil || r.Base != git.Head(ctx, p.Dir()) {
		return r, err
	}
	if git.Commit(ctx, p.Dir(), "HEAD^") == "" && !IsShallow(ctx, p) {
		return r, nil // the first commit
	}
	return against(ctx, p, "HEAD^")
}

// OnBranch returns the range against the main branch, or nil if there is none or HEAD adds nothing to it.
func OnBranch(ctx context.Context, p *project.Project) *Range {
	if p.Repo == nil {
		return nil
	}
	main := mainBranch(ctx, p)
	if main == "" || main == p.Branch(ctx) {
		return nil
	}
	r, _ := against(ctx, p, main) // without a common commit there is no range
	return r
}

// against takes the first of several spellings that this clone knows.
func against(ctx context.Context, p *project.Project, spellings ...string) (*Range, error) {
	for _, revision := range spellings {
		if base, err := git.Run(ctx, p.Dir(), "merge-base", "--end-of-options", revision, "HEAD"); err == nil {
			return &Range{Against: revision, Base: base, dir: p.Dir()}, nil
		}
		if git.Commit(ctx, p.Dir(), revision) != "" {
			return nil, lacksHistory(ctx, p, "this clone has no commit that HEAD shares with "+revision)
		}
	}
	return nil, lacksHistory(ctx, p, "this clone does not have "+text.Clip(spellings[0], 200))
}

// IsShallow reports whether the clone lacks older commits.
func IsShallow(ctx context.Context, p *project.Project) bool {
	answer, _ := git.Run(ctx, p.Dir(), "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// lacksHistory names the fetch that brings every branch, since a CI service's clone follows only one.
func lacksHistory(ctx context.Context, p *project.Project, message string) error {
	const branches = "+refs/heads/*:refs/remotes/origin/*"
	issue := fault.Issue{Code: "BASE_UNKNOWN", Message: message, Argv: []string{"git", "fetch", "origin", branches}}
	if IsShallow(ctx, p) {
		issue.Code, issue.Argv = "HISTORY_TOO_SHALLOW", []string{"git", "fetch", "--unshallow", "origin", branches}
	}
	issue.Remediation = "Run `" + text.Command(issue.Argv...) + "`, or name another commit with --base."
	return fault.Refusal(issue.Code, []fault.Issue{issue}, "there is no range to judge")
}

// mainBranch returns the remote's default branch, or else main or master, or "".
func mainBranch(ctx context.Context, p *project.Project) string {
	const remoteDefault = "refs/remotes/origin/HEAD"
	usual := []string{"refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master"}
	args := append([]string{"for-each-ref", "--format=%(refname) %(objectname) %(symref)", remoteDefault}, usual...)
	listed, _ := git.Run(ctx, p.Dir(), args...)
	known := map[string][]string{}
	for line := range strings.Lines(listed) {
		fields := strings.Fields(line)
		known[fields[0]] = fields[1:]
	}
	named := ""
	if i := slices.IndexFunc(usual, func(ref string) bool { return known[ref] != nil }); i >= 0 {
		named = shortName(usual[i])
	}
	if len(known[remoteDefault]) != 2 {
		return named
	}
	commit, target := known[remoteDefault][0], known[remoteDefault][1]
	if slices.Contains(usual, target) {
		return shortName(target)
	}
	// A clone of someone's working repository takes whichever branch was checked out there for the default.
	isThisBranch := shortName(target) == "origin/"+p.Branch(ctx) || commit == git.Head(ctx, p.Dir())
	if isThisBranch && (named != "" || IsShallow(ctx, p)) {
		return named
	}
	return shortName(target)
}

func shortName(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/remotes/"), "refs/heads/")
}
