-- +goose Up

-- Only a secret's hash is kept. An agent's token ends when its Session leaves the worktree.
CREATE TABLE tokens (
  hash TEXT PRIMARY KEY,
  kind TEXT NOT NULL CHECK (kind IN ('login', 'human', 'agent')),
  session_id TEXT NOT NULL,
  worktree TEXT NOT NULL,
  expires_at TEXT NOT NULL
) STRICT, WITHOUT ROWID;

PRAGMA user_version = 4;
