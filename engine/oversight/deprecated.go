package oversight

// Desk is the old name of Service.
//
// Deprecated: use Service.
type Desk = Service
