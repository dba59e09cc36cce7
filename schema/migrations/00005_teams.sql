-- +goose Up
ALTER TABLE tasks ADD COLUMN waits_for TEXT NOT NULL DEFAULT '[]';

-- A claim stays after its lease has lapsed or it was released, for the sake of its checkpoint.
CREATE TABLE claims (
  run_id TEXT NOT NULL REFERENCES changes,
  task_id TEXT NOT NULL,
  token_hash TEXT NOT NULL,
  session_id TEXT NOT NULL,
  lease_ms INTEGER NOT NULL,
  expires_at TEXT NOT NULL,
  checkpoint TEXT NOT NULL,
  PRIMARY KEY (run_id, task_id)
) STRICT, WITHOUT ROWID;

-- prior is the stage to return to. round rises whenever the work is sent back.
CREATE TABLE dispatches (
  id TEXT PRIMARY KEY,
  seat TEXT NOT NULL REFERENCES seats,
  node_id TEXT NOT NULL,
  item_id TEXT NOT NULL,
  kind TEXT NOT NULL CHECK (kind IN ('bug', 'todo')),
  title TEXT NOT NULL,
  brief TEXT NOT NULL,
  mode TEXT NOT NULL CHECK (mode IN ('session', 'reviewed')),
  stage TEXT NOT NULL,
  prior TEXT NOT NULL,
  round INTEGER NOT NULL,
  version INTEGER NOT NULL,
  delivery TEXT NOT NULL CHECK (delivery IN ('stored', 'received', 'uncertain')),
  outcome TEXT NOT NULL,
  summary TEXT NOT NULL,
  tester_seat TEXT NOT NULL,
  reports TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX dispatches_seat ON dispatches (seat);

CREATE TABLE reviews (
  task_id TEXT NOT NULL REFERENCES dispatches,
  result_version INTEGER NOT NULL,
  session_id TEXT NOT NULL,
  decision TEXT NOT NULL CHECK (decision IN ('approved', 'rejected')),
  reason TEXT NOT NULL,
  at TEXT NOT NULL,
  PRIMARY KEY (task_id, result_version)
) STRICT, WITHOUT ROWID;

CREATE VIEW v_dispatches AS
SELECT d.id, holder AS session_id, node_id, item_id, kind, title, mode, stage, version, delivery,
  nullif(outcome, '') AS outcome, nullif(summary, '') AS summary, reports ->> '$.handoff.commit' AS "commit", updated_at
FROM dispatches d JOIN seats s ON s.id = seat;

PRAGMA user_version = 5;
