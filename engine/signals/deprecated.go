package signals

// Task is the old name of CurrentWork.
//
// Deprecated: use CurrentWork.
const Task = CurrentWork
