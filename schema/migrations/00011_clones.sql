-- +goose Up

-- An Executor may be in another clone, so dispatches.seat no longer refers to seats. SQLite drops that only with the table.
-- assignee is the Session that was named. turn counts the assignments of one item, and is 0 for those that are older.
-- history lists the events, and lost those of this clone that another's came before. travel is what the remote has of it.
CREATE TABLE old_dispatches AS SELECT rowid AS position, * FROM dispatches;
CREATE TABLE old_reviews AS SELECT * FROM reviews;
DELETE FROM reviews;
DROP VIEW v_dispatches;
DROP TABLE dispatches;

CREATE TABLE dispatches (
  id TEXT PRIMARY KEY,
  seat TEXT NOT NULL,
  travel TEXT NOT NULL,
  assignee TEXT NOT NULL,
  turn INTEGER NOT NULL,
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
  updated_at TEXT NOT NULL,
  history TEXT NOT NULL,
  lost TEXT NOT NULL
) STRICT;
CREATE INDEX dispatches_seat ON dispatches (seat);

INSERT INTO dispatches
SELECT d.id, seat, 'new', holder, 0, node_id, item_id, kind, title, brief, mode, stage, prior, round, version, delivery,
  outcome, summary, tester_seat, reports, updated_at, '[]', '[]'
FROM old_dispatches d JOIN seats s ON s.id = seat ORDER BY position;
INSERT INTO reviews SELECT * FROM old_reviews;
DROP TABLE old_dispatches;
DROP TABLE old_reviews;

CREATE VIEW v_dispatches AS
SELECT d.id, coalesce(holder, assignee) AS session_id, node_id, item_id, kind, title, mode, stage, version, delivery,
  nullif(outcome, '') AS outcome, nullif(summary, '') AS summary, reports ->> '$.handoff.commit' AS "commit", updated_at, history, lost
FROM dispatches d LEFT JOIN seats s ON s.id = seat;

-- What the remote has of each lineage: this clone's own as they were last sent, and those of other clones.
CREATE TABLE announcements (
  seat TEXT PRIMARY KEY,
  own INTEGER NOT NULL,
  heard_at TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT, WITHOUT ROWID;

PRAGMA user_version = 11;
