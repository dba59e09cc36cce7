package delta

// Wording maps each requirement that the delta names to all that it says of it.
func (d *Delta) Wording() map[string]string {
	wording := map[string]string{}
	for _, e := range d.added.list {
		wording[e.name] += "ADDED " + e.content
	}
	for _, e := range d.modified.list {
		wording[e.name] += "MODIFIED " + e.content
	}
	for _, e := range d.removed.list {
		wording[e.name] += "REMOVED "
	}
	for _, r := range d.renames {
		wording[r.to.name] += "RENAMED " + r.from.name
	}
	return wording
}
