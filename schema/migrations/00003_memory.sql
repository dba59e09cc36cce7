-- +goose Up
CREATE TABLE signals (
  id TEXT PRIMARY KEY,
  seat TEXT NOT NULL REFERENCES seats,
  session_id TEXT NOT NULL,
  turn_id TEXT NOT NULL,
  parent_id TEXT NOT NULL,
  prompt_hash TEXT NOT NULL,
  preview TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status = iif(kind = '', 'pending', 'resolved')),
  kind TEXT NOT NULL CHECK (kind IN ('', 'task', 'ignore', 'todo', 'bad-case', 'split')),
  item_id TEXT NOT NULL,
  created_at TEXT NOT NULL
) STRICT;
CREATE INDEX signals_seat ON signals (seat, status);

-- unreviewed lists what the next archive must account for: scripts, failures and subagents.
CREATE TABLE plans (
  id TEXT PRIMARY KEY,
  seat TEXT NOT NULL REFERENCES seats,
  status TEXT NOT NULL CHECK (status IN ('working', 'completed', 'cancelled')),
  summary TEXT NOT NULL,
  node_ids TEXT NOT NULL,
  paths TEXT NOT NULL,
  actual_paths TEXT NOT NULL,
  amendments TEXT NOT NULL,
  unreviewed TEXT NOT NULL,
  revision INTEGER NOT NULL,
  map_version TEXT NOT NULL,
  archive_key TEXT NOT NULL,
  started_at TEXT NOT NULL,
  completed_at TEXT NOT NULL
) STRICT;
CREATE INDEX plans_seat ON plans (seat, status);

CREATE TABLE plan_baselines (
  plan_id TEXT NOT NULL REFERENCES plans,
  path TEXT NOT NULL,
  blob TEXT NOT NULL,
  PRIMARY KEY (plan_id, path)
) STRICT, WITHOUT ROWID;

-- files maps each archived path to its blob, or to '' for a deletion.
CREATE TABLE archives (
  key TEXT PRIMARY KEY,
  seat TEXT NOT NULL REFERENCES seats,
  session_id TEXT NOT NULL,
  plan_id TEXT NOT NULL,
  summary TEXT NOT NULL,
  head TEXT NOT NULL,
  node_ids TEXT NOT NULL,
  published INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  report TEXT NOT NULL,
  files TEXT NOT NULL
) STRICT;
CREATE INDEX archives_waiting ON archives (seat) WHERE NOT published;

-- The files that hooks saw each Session write.
CREATE TABLE touches (
  session_id TEXT NOT NULL,
  path TEXT NOT NULL,
  at TEXT NOT NULL,
  PRIMARY KEY (session_id, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX touches_path ON touches (path);

-- What a Session has been told, or is still to be told.
CREATE TABLE marks (
  session_id TEXT NOT NULL,
  mark TEXT NOT NULL,
  PRIMARY KEY (session_id, mark)
) STRICT, WITHOUT ROWID;

CREATE VIEW v_signals AS
SELECT id, session_id, status, nullif(kind, '') AS kind, preview, nullif(parent_id, '') AS parent_id, nullif(item_id, '') AS item_id, created_at FROM signals;

CREATE VIEW v_plans AS
SELECT p.id, holder AS session_id, status, summary, node_ids, paths, actual_paths, revision, archive_key <> '' AS archived,
  started_at, nullif(completed_at, '') AS completed_at
FROM plans p JOIN seats s ON s.id = seat;

PRAGMA user_version = 3;
