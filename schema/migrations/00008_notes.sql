-- +goose Up

-- The notes of each worktree's notes.md files. stamp is the file's size and time when it was read.
CREATE TABLE notes (
  worktree TEXT NOT NULL,
  path TEXT NOT NULL,
  position INTEGER NOT NULL,
  stamp TEXT NOT NULL,
  change TEXT NOT NULL,
  archived INTEGER NOT NULL,
  id TEXT NOT NULL,
  kind TEXT NOT NULL,
  text TEXT NOT NULL,
  files TEXT NOT NULL,
  at TEXT NOT NULL,
  retired INTEGER NOT NULL,
  PRIMARY KEY (worktree, path, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX notes_kind ON notes (archived, kind);

CREATE VIEW v_notes AS
SELECT id, kind, text, files, change, path, NULL AS node_id, max(retired) AS retired, nullif(at, '') AS at FROM notes GROUP BY change, id
UNION ALL SELECT id, body ->> 'note', text, body -> 'paths', NULL, NULL, node_id, 0, body ->> 'recorded_at' FROM v_items
WHERE map = 'main' AND list = 'memories' AND body ->> 'note' NOT NULL GROUP BY id;

-- The files that hooks saw written while a change was selected.
CREATE TABLE change_touches (
  path TEXT NOT NULL,
  run_id TEXT NOT NULL,
  at TEXT NOT NULL,
  PRIMARY KEY (path, run_id)
) STRICT, WITHOUT ROWID;

-- run_id is the change that was selected when the prompt arrived.
ALTER TABLE signals ADD COLUMN run_id TEXT NOT NULL DEFAULT '';

PRAGMA user_version = 8;
