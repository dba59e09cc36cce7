-- +goose Up

-- A seat is what a Session hands on to its successor: map, grant, inbox, signals and plan.
-- aliases lists every Session that has held it, since work items name Sessions.
CREATE TABLE seats (
  id TEXT PRIMARY KEY,
  holder TEXT NOT NULL,
  aliases TEXT NOT NULL,
  grant_mode TEXT NOT NULL CHECK (grant_mode IN ('all', 'nodes', 'none')),
  generation INTEGER NOT NULL,
  published INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  seat TEXT NOT NULL REFERENCES seats,
  platform TEXT NOT NULL,
  name TEXT NOT NULL,
  role TEXT NOT NULL CHECK (role IN ('executor', 'tester', 'coordinator')),
  worktree TEXT NOT NULL,
  worktree_key TEXT NOT NULL,
  branch TEXT NOT NULL,
  started_at TEXT NOT NULL,
  seen_at TEXT NOT NULL,
  ended_at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_place ON sessions (worktree, branch, seen_at);

CREATE TABLE grants (
  seat TEXT NOT NULL REFERENCES seats,
  node_id TEXT NOT NULL,
  PRIMARY KEY (seat, node_id)
) STRICT, WITHOUT ROWID;

-- map is 'main', or a seat whose rows lie over Main as it was at base_rev.
CREATE TABLE map_versions (
  rev INTEGER PRIMARY KEY AUTOINCREMENT,
  map TEXT NOT NULL,
  base_rev INTEGER NOT NULL,
  version TEXT NOT NULL,
  nodes INTEGER NOT NULL,
  at TEXT NOT NULL
) STRICT;
CREATE INDEX map_versions_map ON map_versions (map);

-- A row is one node from from_rev until just before to_rev, and is never edited otherwise.
-- The node '$' holds the document's own fields, and is the root's parent.
-- lists maps each list field, such as memories, to the IDs of its items.
CREATE TABLE nodes (
  map TEXT NOT NULL,
  id TEXT NOT NULL,
  to_rev INTEGER NOT NULL,
  from_rev INTEGER NOT NULL CHECK (from_rev < to_rev),
  base_rev INTEGER NOT NULL,
  deleted INTEGER NOT NULL,
  parent_id TEXT NOT NULL CHECK (parent_id <> id),
  position REAL NOT NULL,
  inbox INTEGER NOT NULL,
  title TEXT NOT NULL,
  kind TEXT NOT NULL,
  state TEXT NOT NULL,
  proposal TEXT NOT NULL,
  open_bugs INTEGER NOT NULL,
  open_todos INTEGER NOT NULL,
  fields TEXT NOT NULL,
  lists TEXT NOT NULL,
  conflicts TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX nodes_id ON nodes (map, id, to_rev);
CREATE INDEX nodes_parent ON nodes (parent_id, position);
CREATE INDEX nodes_since ON nodes (map, from_rev);
CREATE INDEX nodes_unpublished ON nodes (map, id) WHERE to_rev = 9223372036854775807 AND map <> 'main';

-- An item is stored once, however many versions of its node list it.
CREATE TABLE items (
  id INTEGER PRIMARY KEY,
  node_id TEXT NOT NULL,
  hash INTEGER NOT NULL,
  list TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX items_content ON items (node_id, hash);
CREATE VIRTUAL TABLE item_words USING fts5 (words, content = '', contentless_delete = 1);

-- Which nodes have ever had a key, such as an owned path. A reader checks each in its own version.
CREATE TABLE node_keys (
  key TEXT NOT NULL,
  node_id TEXT NOT NULL,
  PRIMARY KEY (key, node_id)
) STRICT, WITHOUT ROWID;

-- The result of each request that carried an ID, for its retries.
CREATE TABLE receipts (
  scope TEXT NOT NULL,
  id TEXT NOT NULL,
  request_hash TEXT NOT NULL,
  result TEXT NOT NULL,
  at TEXT NOT NULL,
  PRIMARY KEY (scope, id)
) STRICT;

-- rev, base_rev and seq are what was last acknowledged; the batch_ columns what awaits it.
CREATE TABLE inboxes (
  seat TEXT PRIMARY KEY REFERENCES seats,
  rev INTEGER NOT NULL,
  base_rev INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  batch TEXT NOT NULL,
  batch_rev INTEGER NOT NULL,
  batch_base_rev INTEGER NOT NULL,
  batch_seq INTEGER NOT NULL
) STRICT;

CREATE TABLE drafts (
  page TEXT PRIMARY KEY,
  map TEXT NOT NULL,
  version TEXT NOT NULL,
  expires_at TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE VIEW v_sessions AS
SELECT s.id, nullif(name, '') AS name, platform, role, iif(holder <> s.id, 'succeeded', iif(ended_at <> '', 'ended', 'live')) AS status,
  worktree, nullif(branch, '') AS branch, grant_mode AS "grant", generation, seat AS map, started_at, seen_at, nullif(ended_at, '') AS ended_at
FROM sessions s JOIN seats ON seats.id = seat;

CREATE VIEW v_nodes AS
SELECT map, id, nullif(parent_id, '$') AS parent_id, title, kind, state, proposal, fields ->> 'purpose' AS purpose, fields -> 'owns' AS owns,
  open_bugs, open_todos, deleted, nullif(conflicts, '[]') AS conflicts
FROM nodes WHERE to_rev = 9223372036854775807 AND id <> '$' AND NOT (deleted AND map = 'main');

CREATE VIEW v_items AS
SELECT map, nullif(n.id, '$') AS node_id, list, e.key + 1 AS position, body ->> 'id' AS id, coalesce(body ->> 'title', body ->> 'text') AS text,
  coalesce(body ->> 'status', body ->> 'state') AS status, body
FROM nodes n, json_each(lists) l, json_each(l.value) e JOIN items i ON i.id = e.value WHERE to_rev = 9223372036854775807 AND list <> '';

CREATE VIEW v_grants AS SELECT holder AS session_id, grant_mode AS mode, node_id FROM seats LEFT JOIN grants ON seat = id;

CREATE VIEW v_inboxes AS
SELECT holder AS session_id, seq AS acknowledged_seq, batch <> '' AS pending, nullif(batch, '') ->> 'receipt' AS receipt,
  nullif(batch, '') ->> 'createdAt' AS created_at
FROM inboxes JOIN seats ON id = seat;

PRAGMA user_version = 2;
