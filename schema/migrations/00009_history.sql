-- These tables are an index of Git and of the archive. They can be emptied at any time.

-- +goose Up
-- A commit's id is greater than its parents'. steps is what it did to changes' folders, and files the rest.
CREATE TABLE history_commits (
  id INTEGER PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  parents TEXT NOT NULL,
  time INTEGER NOT NULL,
  author TEXT NOT NULL,
  subject TEXT NOT NULL,
  growth INTEGER NOT NULL,
  steps TEXT NOT NULL,
  files TEXT NOT NULL
) STRICT;

CREATE TABLE history_renames (
  path TEXT,
  commit_id INTEGER,
  old_path TEXT NOT NULL,
  PRIMARY KEY (path, commit_id)
) STRICT, WITHOUT ROWID;

-- One archived folder. archived_in is the commit that added it, and position orders the changes of one day.
CREATE TABLE history_changes (
  id INTEGER PRIMARY KEY,
  dir TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  date TEXT NOT NULL,
  position INTEGER NOT NULL,
  base TEXT NOT NULL,
  archived_in TEXT NOT NULL,
  settled INTEGER NOT NULL,
  doubt TEXT NOT NULL,
  damage TEXT NOT NULL,
  summary TEXT NOT NULL,
  reason TEXT NOT NULL,
  requirements TEXT NOT NULL
) STRICT;

-- commit_id is 0 for an edit that no known commit holds, and -1 for a path that a note names.
CREATE TABLE history_links (
  path TEXT,
  change_id INTEGER,
  commit_id INTEGER,
  PRIMARY KEY (path, change_id, commit_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX history_links_change ON history_links (change_id);

-- A main spec's purpose, or one of its requirements.
CREATE TABLE history_specs (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL,
  stamp TEXT NOT NULL,
  line INTEGER NOT NULL,
  requirement TEXT NOT NULL,
  text TEXT NOT NULL
) STRICT;

-- The rowid is a change's id, or the negated id of a part of a spec.
CREATE VIRTUAL TABLE history_words USING fts5 (title, body, content = '', contentless_delete = 1);

CREATE VIEW v_history AS
SELECT path, name AS change, nullif(date, '') AS date, summary, hash AS "commit", dir
FROM history_changes c LEFT JOIN history_links ON change_id = c.id AND commit_id >= 0
LEFT JOIN history_commits k ON k.id = commit_id;

PRAGMA user_version = 9;
