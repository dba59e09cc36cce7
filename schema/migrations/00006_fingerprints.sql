-- +goose Up
-- rewritten names the inputs that a check wrote anew, with the content that they had.
ALTER TABLE evidence ADD COLUMN rewritten TEXT NOT NULL DEFAULT '[]';

-- hashes is a JSON object: what each thing looked like at that moment of the change's life.
CREATE TABLE fingerprints (
  run_id TEXT NOT NULL REFERENCES changes,
  moment TEXT NOT NULL,
  hashes TEXT NOT NULL,
  PRIMARY KEY (run_id, moment)
) STRICT, WITHOUT ROWID;

-- More lines count as open boxes, and links no longer as ticked ones: tasks.md is read again.
UPDATE task_lists SET file_hash = 'unread'
WHERE file_hash <> '' AND run_id IN (SELECT run_id FROM changes WHERE NOT archived AND NOT abandoned);

PRAGMA user_version = 6;
