package specs

import (
	"iter"

	"comet/workflow/internal/delta"
)

// Links gives, for each capability, the scenarios that the change adds or modifies.
func (c *Change) Links() iter.Seq2[string, []delta.Link] {
	return func(yield func(string, []delta.Link) bool) {
		for _, d := range c.deltas {
			if !yield(d.capability, d.Links()) {
				return
			}
		}
	}
}
