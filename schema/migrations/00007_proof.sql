-- +goose Up
-- The content when a change began: a commit, and as JSON the files that differed from it.
CREATE TABLE baselines (
  run_id TEXT PRIMARY KEY REFERENCES changes,
  head TEXT NOT NULL,
  home TEXT NOT NULL,
  uncommitted TEXT NOT NULL,
  pins TEXT NOT NULL
) STRICT;

-- source and tests are digests of the two halves of the content. narrowing is '' for a whole run.
-- evidence_id is NULL for a run in a scratch copy.
CREATE TABLE test_runs (
  id INTEGER PRIMARY KEY,
  run_id TEXT NOT NULL REFERENCES changes,
  evidence_id INTEGER REFERENCES evidence,
  kind TEXT NOT NULL,
  command TEXT NOT NULL,
  source TEXT NOT NULL,
  tests TEXT NOT NULL,
  narrowing TEXT NOT NULL,
  reusable INTEGER NOT NULL,
  runner TEXT NOT NULL,
  problem TEXT NOT NULL,
  partial INTEGER NOT NULL,
  broken TEXT NOT NULL
) STRICT;
CREATE INDEX test_runs_source ON test_runs (source);
CREATE INDEX test_runs_change ON test_runs (run_id);

-- definition is a hash of a failed test's code.
CREATE TABLE test_results (
  test_run INTEGER NOT NULL REFERENCES test_runs,
  suite TEXT NOT NULL,
  name TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('passed', 'failed', 'skipped')),
  parent TEXT NOT NULL,
  file TEXT NOT NULL,
  dir TEXT NOT NULL,
  place TEXT NOT NULL,
  output TEXT NOT NULL,
  definition TEXT NOT NULL,
  PRIMARY KEY (test_run, status, suite, name)
) STRICT, WITHOUT ROWID;

-- findings is the JSON of what the runs named by checks have shown.
CREATE TABLE proofs (
  run_id TEXT PRIMARY KEY REFERENCES changes,
  checks TEXT NOT NULL,
  findings TEXT NOT NULL
) STRICT;

-- A waiver has neither suite nor name.
CREATE TABLE acceptances (
  run_id TEXT NOT NULL REFERENCES changes,
  kind TEXT NOT NULL CHECK (kind IN ('lost', 'known', 'waiver')),
  suite TEXT NOT NULL,
  name TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (run_id, kind, suite, name)
) STRICT, WITHOUT ROWID;

CREATE VIEW v_tests AS
SELECT c.name AS change, kind AS run, evidence_id, command, suite, t.name AS test, status, nullif(file, '') AS file,
  nullif(place, '') AS place, nullif(output, '') AS output, test_run, run_id
FROM test_results t JOIN test_runs r ON r.id = test_run JOIN changes c USING (run_id);

PRAGMA user_version = 7;
