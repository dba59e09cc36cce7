-- +goose Up
-- SQLite cannot alter a CHECK, and a rename would rewrite the views, so the table is made anew under its own name.
CREATE TABLE deliveries_before AS SELECT * FROM deliveries;
DROP TABLE deliveries;
CREATE TABLE deliveries (
  run_id TEXT PRIMARY KEY REFERENCES changes,
  authorization_id TEXT NOT NULL,
  action TEXT NOT NULL CHECK (action IN ('local', 'merge', 'push', 'pr')),
  target_branch TEXT NOT NULL,
  remote TEXT NOT NULL,
  remote_url TEXT NOT NULL,
  commit_hash TEXT NOT NULL,
  pr_url TEXT NOT NULL,
  observed TEXT NOT NULL,
  complete INTEGER NOT NULL,
  into_branch TEXT NOT NULL DEFAULT ''
) STRICT;
INSERT INTO deliveries SELECT *, '' FROM deliveries_before;
DROP TABLE deliveries_before;

PRAGMA user_version = 12;
