package tasks

import "comet/engine/fault"

// Issue is IssueOf for a change whose name is not known.
//
// Deprecated: use IssueOf.
func (u Unmapped) Issue(path string) fault.Issue { return u.IssueOf("NAME", path) }
