package archives

import (
	"cmp"
	"context"
	"database/sql/driver"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Blobs maps paths to their content's identity, or to "" for no file.
type Blobs map[string]string

// Value implements driver.Valuer.
func (b Blobs) Value() (driver.Value, error) { return text.Encode(b), nil }

// Scan implements sql.Scanner.
func (b *Blobs) Scan(src any) error { return store.ScanJSON(src, b) }

// Under identifies the files at or below any of paths, as they are in the worktree.
func Under(ctx context.Context, p *project.Project, paths []string) (Blobs, error) {
	blobs, exact := Blobs{}, map[string]bool{}
	if len(paths) == 0 {
		return blobs, nil
	}
	var folders []string
	for _, path := range paths {
		if info := p.Root.Stat(path); info != nil && info.IsDir() {
			folders = append(folders, path)
		}
		exact[path] = true
	}
	content, err := p.Content(ctx, func(name string) bool {
		return exact[name] || slices.ContainsFunc(folders, func(folder string) bool { return files.Within(name, folder) })
	})
	for _, blob := range content {
		blobs[blob.Path] = blob.ID
	}
	return blobs, err
}

// RequireReal refuses a folder, and a file that the project has never had: a
// mistyped name would count as a deletion, which the main branch holds at once.
func RequireReal(ctx context.Context, p *project.Project, identified Blobs, paths []string) error {
	var absent []string
	for _, file := range paths {
		if identified[file] != "" {
			continue
		}
		if info := p.Root.Stat(file); info == nil {
			absent = append(absent, file)
		} else if info.IsDir() {
			return fault.New("INVALID_PATH", "this is a folder").At(file, 0).Hint("List the files that you changed.")
		}
	}
	if len(absent) == 0 || p.Repo == nil {
		return nil
	}
	once, _ := git.Fields(ctx, p.Dir(), append([]string{"log", "--format=", "--name-only", "--no-renames", "--relative", "-z", "HEAD", "--"}, absent...)...) // none before the first commit
	for _, file := range absent {
		if !slices.Contains(once, file) {
			return fault.New("INVALID_PATH", "there is no such file, and Git has never had one").At(file, 0).Hint("Give each path from the project's root.")
		}
	}
	return nil
}

// Content is archived files as they were at one moment.
type Content struct {
	Files Blobs `db:"files"`
	// Head is the commit that was checked out.
	Head string `db:"head"`
}

// Pin takes the content of paths from those identified, so that publication can wait for exactly it.
func Pin(ctx context.Context, p *project.Project, identified Blobs, paths []string) Content {
	content := Content{Files: Blobs{}}
	for _, path := range paths {
		content.Files[path] = identified[path]
	}
	if p.Repo != nil {
		content.Head = git.Head(ctx, p.Dir())
	}
	return content
}

// Receipt is the record of one archive.
type Receipt struct {
	Key       string             `db:"key"`
	Seat      string             `db:"seat"`
	SessionID string             `db:"session_id"`
	PlanID    string             `db:"plan_id"`
	Summary   string             `db:"summary"`
	NodeIDs   store.List[string] `db:"node_ids"`
	Published bool               `db:"published"`
	CreatedAt string             `db:"created_at"`
	Report    string             `db:"report"`
	Content
}

// Load returns a receipt, or nil.
func Load(tx *store.Tx, key string) (*Receipt, error) {
	return store.One[Receipt](tx, "SELECT * FROM archives WHERE key = ?", key)
}

// Record reconciles work into the map and keeps its receipt, in the map's transaction.
func Record(m *maps.Map, work Work, terms Terms, content Content) (*Reconciled, error) {
	result, err := Reconcile(m, work, terms)
	if err != nil {
		return nil, err
	}
	tx, r := m.Tx(), result.Reconciliation
	earlier, err := Load(tx, r.Key)
	if err != nil {
		return nil, err
	}
	if result.Duplicate = earlier != nil && text.Encode(earlier.Files) == text.Encode(content.Files); result.Duplicate {
		return result, tx.Exec("UPDATE archives SET report = ? WHERE key = ?", text.Encode(work), r.Key) // a repeat may bring later reviews
	}
	receipt := Receipt{Key: r.Key, Seat: m.Seat.ID, SessionID: m.Caller.SessionID, PlanID: terms.PlanID, NodeIDs: r.NodeIDs(), Content: content,
		Summary: cmp.Or(work.Summary, work.Decisions, work.Next, "Changed "+text.Some(r.Files, 5)), Published: !m.Overlay(), CreatedAt: tx.Timestamp(), Report: text.Encode(work)}
	return result, cmp.Or(tx.Put("archives", "key", receipt), tx.Log(store.Entry{Actor: m.Caller.Actor, Kind: "session.archive", Subject: "seat:" + m.Seat.ID, Summary: receipt.Summary}))
}

// RecentNodes returns the nodes of the project's latest archives, newest first.
func RecentNodes(tx *store.Tx) ([]string, error) {
	return store.All[string](tx, "SELECT value FROM (SELECT rowid AS n, node_ids FROM archives ORDER BY rowid DESC LIMIT 5), json_each(node_ids) ORDER BY n DESC")
}
