package specs

import (
	"comet/engine/text"
	"comet/workflow/internal/delta"
)

// Base is a requirement as it stood when a change set out to alter it.
type Base struct {
	Capability  string `db:"capability" json:"capability"`
	Requirement string `db:"requirement" json:"requirement"`
	Text        string `db:"text" json:"text"`
}

// ConflictsWith reports whether other is the same requirement in other words.
func (b Base) ConflictsWith(other Base) bool {
	same := b.Capability == other.Capability && b.Requirement == other.Requirement
	return same && text.OneLine(b.Text) != text.OneLine(other.Text)
}

// Bases returns the present text of each requirement that the change modifies, renames or removes.
func (c *Change) Bases() ([]Base, error) {
	bases := []Base{}
	for _, d := range c.deltas {
		spec, err := Read(c.root, c.specsRoot, d.capability)
		if err != nil {
			return nil, err
		}
		for _, name := range d.Touched() {
			if requirement, found := spec.parsed.Find(name); found {
				bases = append(bases, Base{d.capability, name, requirement.Text})
			}
		}
	}
	return bases, nil
}

// Earlier is a main spec as a commit had it.
type Earlier struct {
	Text string
	// DeltaIsOlder means that the delta is known to have been written before the spec moved on.
	DeltaIsOlder bool
}

// Backdate gives each base of a capability its earlier text, if the delta was written from that.
func (c *Change) Backdate(bases []Base, capability string, earlier Earlier) {
	then, _ := delta.ParseSpec(earlier.Text)
	for _, d := range c.deltas {
		if d.capability != capability {
			continue
		}
		for i, base := range bases {
			old, found := then.Find(base.Requirement)
			if base.Capability != capability || !found {
				continue
			}
			lineage := d.LineageOf(base.Requirement, old.Text, base.Text)
			if lineage == delta.FromEarlier || lineage == delta.Undecided && earlier.DeltaIsOlder {
				bases[i].Text = old.Text
			}
		}
	}
}
