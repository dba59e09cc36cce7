package opening

import (
	"context"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/changes"
)

// Set changes fields, given as key, value, key, value: all of them or none. It returns their stored values.
func (o *Opener) Set(ctx context.Context, c *changes.Change, pairs []string) (map[string]string, error) {
	if err := c.RequireWorkable(); err != nil && !o.marksBranch(c, pairs) {
		return nil, err
	}
	branch, unbindable := o.Finder.BranchToBind(ctx)
	updated := map[string]string{}
	err := o.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		before := r.State
		var summary []string
		for pair := range slices.Chunk(pairs, 2) {
			key, value := pair[0], pair[1]
			if _, repeated := updated[key]; repeated {
				return fault.New("CLASSIC_FIELD_VALUE_INVALID", "%s is given twice", key).Hint("Give each field once.")
			}
			if err := r.Set(r.Name, key, value); err != nil {
				return err
			}
			updated[key], _ = r.Get(key)
			summary = append(summary, key+" = "+updated[key])
		}
		if r.Isolation != before.Isolation {
			if r.BoundBranch = branch; unbindable != nil {
				return unbindable
			}
		}
		if len(r.Differences(&before)) == 0 {
			return nil
		}
		return o.Changes.LogData(tx, r, "change.set", strings.Join(summary, ", "), updated)
	})
	return updated, err
}

// marksBranch tells the one edit of an archived change: other tools archive first and mark the branch afterwards.
func (o *Opener) marksBranch(c *changes.Change, pairs []string) bool {
	isHere := c.Home == o.Layout.Project.Dir() && o.Layout.Root.Exists(c.Dir)
	return c.Archived && isHere && len(pairs) == 2 && pairs[0] == "branch_status"
}
