package schema

// Version is the number of the last migration. Each migration also stores its
// number in PRAGMA user_version, which is far cheaper to read than goose's table.
const Version = 12
