-- +goose Up
-- renamed means that a person has set the name.
ALTER TABLE sessions ADD COLUMN renamed INTEGER NOT NULL DEFAULT 0;

-- A card of Needs you stays dismissed while it has this digest.
CREATE TABLE dismissals (card TEXT PRIMARY KEY, digest TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE VIEW v_claims AS
SELECT name AS change, task_id, nullif(session_id, '') AS session_id, expires_at, run_id FROM claims JOIN changes USING (run_id);

PRAGMA user_version = 10;
