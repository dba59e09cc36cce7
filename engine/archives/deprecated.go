package archives

// Assignment is the old name of FileAssignment.
//
// Deprecated: use FileAssignment.
type Assignment = FileAssignment
