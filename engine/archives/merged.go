package archives

import (
	"context"
	"slices"
	"strings"

	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/sessions"
)

// unmerged returns the files whose last archived content the main branch has never held.
func unmerged(ctx context.Context, p *project.Project, main *sessions.MainBranch, receipts []Receipt) []string {
	var missing []string
	superseded := map[string]bool{}
	for _, receipt := range slices.Backward(receipts) {
		wanted := Blobs{}
		for path, blob := range receipt.Files {
			if !superseded[path] {
				wanted[path], superseded[path] = blob, true
			}
		}
		for _, ref := range main.Refs() {
			if tip := git.Commit(ctx, p.Dir(), ref); tip != "" && len(wanted) > 0 {
				wanted.dropHeld(ctx, p.Dir(), tip, receipt.Head)
			}
		}
		for path := range wanted {
			missing = append(missing, path)
		}
	}
	slices.Sort(missing)
	return missing
}

// dropHeld removes the files that a branch holds, or has held since the archive
// was made on head. Older history does not count: an uncommitted revert would match it.
func (b Blobs) dropHeld(ctx context.Context, dir, tip, head string) {
	b.dropIn(ctx, dir, tip)
	if len(b) == 0 {
		return
	}
	args := []string{"log", "--format=", "--raw", "--no-abbrev", "--no-renames", "--relative", "-m", "-z", tip}
	if head != "" && git.Commit(ctx, dir, head) != "" {
		args = append(args, "^"+head)
		if git.IsAncestor(ctx, dir, head, tip) {
			b.dropIn(ctx, dir, head)
		}
	}
	fields, _ := git.Fields(ctx, dir, args...) // what Git cannot show does not count as merged
	for i := 0; i+1 < len(fields); i += 2 {
		change, path := strings.Fields(fields[i]), fields[i+1] // ":mode mode old new status"
		wanted, listed := b[path]
		if !listed || len(change) != 5 {
			continue
		}
		if blob, status := change[3], change[4]; blob == wanted || wanted == "" && status == "D" {
			delete(b, path)
		}
	}
}

// dropIn removes the files that a commit holds, and the deletions of those that it lacks.
func (b Blobs) dropIn(ctx context.Context, dir, commit string) {
	held, err := Committed(ctx, dir, commit)
	if err != nil {
		return
	}
	for path, wanted := range b {
		if held[path] == wanted {
			delete(b, path)
		}
	}
}
