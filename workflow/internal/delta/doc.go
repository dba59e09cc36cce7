// Package delta parses, validates and merges OpenSpec delta specs.
//
// A main spec lists requirements under "## Requirements". A delta spec edits
// that list through ADDED, MODIFIED, REMOVED and RENAMED sections. The package
// does no I/O: it takes decoded text without a byte order mark, with LF, CRLF
// or CR line endings, and works in time linear in that text.
package delta
