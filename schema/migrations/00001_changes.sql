-- Every process parses the whole schema when it opens the database, so comments
-- stay outside the statements. An absent text value is '' in a table and NULL in a view.

-- +goose Up
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- AUTOINCREMENT remembers the highest seq, which is how a cut tail is noticed.
CREATE TABLE journal (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  at TEXT NOT NULL,
  kind TEXT NOT NULL,
  actor TEXT NOT NULL,
  session_id TEXT NOT NULL,
  subject TEXT NOT NULL,
  summary TEXT NOT NULL,
  data TEXT NOT NULL,
  hash TEXT NOT NULL
) STRICT;
CREATE INDEX journal_subject ON journal (subject);
CREATE INDEX journal_kind ON journal (kind);
-- +goose StatementBegin
CREATE TRIGGER journal_keep BEFORE DELETE ON journal BEGIN SELECT raise(ABORT, 'the journal is append-only'); END;
-- +goose StatementEnd
-- +goose StatementBegin
CREATE TRIGGER journal_fixed BEFORE UPDATE ON journal BEGIN SELECT raise(ABORT, 'the journal is append-only'); END;
-- +goose StatementEnd

-- File work that was committed and is not yet done. A hash is '' for an absent file.
CREATE TABLE intents (
  id INTEGER PRIMARY KEY,
  root TEXT NOT NULL,
  op TEXT NOT NULL CHECK (op IN ('write', 'remove', 'move')),
  path TEXT NOT NULL,
  target TEXT NOT NULL,
  before_hash TEXT NOT NULL,
  after_hash TEXT NOT NULL,
  content BLOB
) STRICT;

CREATE TABLE changes (
  run_id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  home TEXT NOT NULL,
  dir TEXT NOT NULL,
  state_version INTEGER NOT NULL,
  workflow TEXT NOT NULL CHECK (workflow IN ('full', 'hotfix', 'tweak')),
  phase TEXT NOT NULL CHECK (phase IN ('open', 'design', 'build', 'verify', 'archive')),
  language TEXT NOT NULL,
  context_compression TEXT NOT NULL,
  auto_transition INTEGER NOT NULL,
  build_mode TEXT NOT NULL,
  tdd_mode TEXT NOT NULL,
  review_mode TEXT NOT NULL,
  verify_mode TEXT NOT NULL,
  build_pause TEXT NOT NULL,
  subagent_dispatch TEXT NOT NULL,
  isolation TEXT NOT NULL,
  bound_branch TEXT NOT NULL,
  base_ref TEXT NOT NULL,
  created_at TEXT NOT NULL,
  design_doc TEXT NOT NULL,
  plan TEXT NOT NULL,
  verification_report TEXT NOT NULL,
  handoff_context TEXT NOT NULL,
  handoff_hash TEXT NOT NULL,
  verify_result TEXT NOT NULL CHECK (verify_result IN ('pending', 'pass', 'fail')),
  verify_failures INTEGER NOT NULL,
  check_epoch INTEGER NOT NULL,
  branch_status TEXT NOT NULL,
  verified_at TEXT NOT NULL,
  direct_override INTEGER,
  archive_confirmation TEXT NOT NULL,
  archived INTEGER NOT NULL CHECK (NOT archived OR phase = 'archive'),
  abandoned INTEGER NOT NULL CHECK (NOT (abandoned AND archived)),
  classic_profile TEXT NOT NULL,
  other_keys TEXT NOT NULL,
  fix_task TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX changes_name ON changes (name);
CREATE UNIQUE INDEX changes_active ON changes (name) WHERE NOT archived AND NOT abandoned;

-- task_lists and tasks mirror tasks.md as it was at file_hash.
CREATE TABLE task_lists (
  run_id TEXT PRIMARY KEY REFERENCES changes,
  file_hash TEXT NOT NULL,
  revision TEXT NOT NULL,
  total INTEGER NOT NULL,
  completed INTEGER NOT NULL CHECK (completed BETWEEN 0 AND total),
  needs_ids INTEGER NOT NULL,
  issues TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE tasks (
  run_id TEXT NOT NULL REFERENCES changes,
  position INTEGER NOT NULL,
  id TEXT NOT NULL,
  text TEXT NOT NULL,
  completed INTEGER NOT NULL,
  line INTEGER NOT NULL,
  mark_start INTEGER NOT NULL,
  mark_end INTEGER NOT NULL,
  PRIMARY KEY (run_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX tasks_id ON tasks (run_id, id);

-- exit_code is NULL while a check runs, and stays so if comet is killed meanwhile.
CREATE TABLE evidence (
  id INTEGER PRIMARY KEY,
  run_id TEXT NOT NULL REFERENCES changes,
  scope TEXT NOT NULL CHECK (scope IN ('build', 'verify')),
  provenance TEXT NOT NULL CHECK (provenance IN ('runtime', 'manual')),
  argv TEXT NOT NULL,
  cwd TEXT NOT NULL,
  local INTEGER NOT NULL,
  check_epoch INTEGER NOT NULL,
  platform TEXT NOT NULL,
  started_at TEXT NOT NULL,
  duration_ms INTEGER NOT NULL,
  exit_code INTEGER,
  inputs_before TEXT NOT NULL,
  inputs_after TEXT NOT NULL,
  log_ref TEXT NOT NULL,
  log_hash TEXT NOT NULL,
  reused_from INTEGER REFERENCES evidence,
  voided INTEGER NOT NULL,
  consumed INTEGER NOT NULL CHECK (NOT consumed OR exit_code IS 0)
) STRICT;
CREATE INDEX evidence_run ON evidence (run_id);

CREATE TABLE spec_bases (
  run_id TEXT NOT NULL REFERENCES changes,
  capability TEXT NOT NULL,
  requirement TEXT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (run_id, capability, requirement)
) STRICT;

-- session_id is '' for a worktree's default.
CREATE TABLE selections (
  worktree TEXT NOT NULL,
  session_id TEXT NOT NULL,
  run_id TEXT NOT NULL REFERENCES changes,
  PRIMARY KEY (worktree, session_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE checkpoints (
  run_id TEXT PRIMARY KEY REFERENCES changes,
  task_ids TEXT NOT NULL,
  revision TEXT NOT NULL,
  stage TEXT NOT NULL,
  session_id TEXT NOT NULL,
  evidence TEXT NOT NULL,
  unresolved TEXT NOT NULL,
  review_rounds INTEGER NOT NULL
) STRICT;

-- The most review rounds that each task has used; it never falls.
CREATE TABLE review_rounds (
  run_id TEXT NOT NULL REFERENCES changes,
  task_id TEXT NOT NULL,
  rounds INTEGER NOT NULL CHECK (rounds > 0),
  PRIMARY KEY (run_id, task_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE deliveries (
  run_id TEXT PRIMARY KEY REFERENCES changes,
  authorization_id TEXT NOT NULL,
  action TEXT NOT NULL CHECK (action IN ('local', 'push', 'pr')),
  target_branch TEXT NOT NULL,
  remote TEXT NOT NULL,
  remote_url TEXT NOT NULL,
  commit_hash TEXT NOT NULL,
  pr_url TEXT NOT NULL,
  observed TEXT NOT NULL,
  complete INTEGER NOT NULL
) STRICT;

CREATE VIEW v_changes AS
SELECT name, workflow, phase, iif(archived, 'archived', iif(abandoned, 'abandoned', 'active')) AS status,
  coalesce(completed, 0) AS tasks_done, coalesce(total, 0) AS tasks_total, verify_result, verify_failures,
  nullif(bound_branch, '') AS branch, home AS worktree, dir,
  (SELECT iif(complete, 'complete', 'pending') FROM deliveries d WHERE d.run_id = c.run_id) AS delivery,
  created_at, updated_at, run_id
FROM changes c LEFT JOIN task_lists USING (run_id);

CREATE VIEW v_tasks AS
SELECT name AS change, position, nullif(id, '') AS id, text, completed, line, run_id FROM tasks JOIN changes USING (run_id);

CREATE VIEW v_evidence AS
SELECT id, name AS change, scope, provenance, argv, cwd, local, exit_code, started_at, duration_ms,
  reused_from, voided, consumed, nullif(inputs_before, '') AS inputs, nullif(log_ref, '') AS log, run_id
FROM evidence JOIN changes USING (run_id);

CREATE VIEW v_journal AS
SELECT seq, at, kind, actor, nullif(session_id, '') AS session_id, name AS change, summary, nullif(data, '') AS data, subject, hash
FROM journal LEFT JOIN changes ON run_id = subject;

PRAGMA user_version = 1;
