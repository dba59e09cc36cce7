package tree

// FieldOf names one field of one node.
type FieldOf struct {
	NodeID string `json:"nodeId"`
	Field  string `json:"field"`
}

// MergeExcept is Merge in favour of one side, but for some fields, in which the other side wins.
// Whether a node exists, and where, is always the first side's to say.
func MergeExcept(base, ours, theirs *Node, side Side, except []FieldOf) (merged *Node, clashes []string) {
	merged, clashes = Merge(base, ours, theirs, side)
	if len(except) == 0 || ours == nil || theirs == nil {
		return merged, clashes
	}
	otherSide := Ours
	if side == Ours {
		otherSide = Theirs
	}
	other, _ := Merge(base, ours, theirs, otherSide)
	merged = merged.With(nil)
	for _, named := range except {
		if named.NodeID != merged.ID {
			continue
		}
		delete(merged.Fields, named.Field)
		if value, present := other.Fields[named.Field]; present {
			merged.Fields[named.Field] = value
		}
	}
	return merged, clashes
}
