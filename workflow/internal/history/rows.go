package history

import (
	"cmp"
	"slices"
	"strings"

	"comet/engine/store"
	"comet/engine/text"
)

// place is what finds a change, and orders it among the others.
type place struct {
	ID       int64  `db:"id"`
	Dir      string `db:"dir"`
	Date     string `db:"date"`
	Position int64  `db:"position"`
}

// row is one archived folder in the index.
type row struct {
	place
	Name string `db:"name"`
	Base string `db:"base"`
	// ArchivedIn is the commit that added the folder, or "".
	ArchivedIn string `db:"archived_in"`
	// Settled means that the folder and all its files are committed.
	Settled bool `db:"settled"`
	// Doubt says why some of its files may be missing, and Damage which of its own were unreadable.
	Doubt        string             `db:"doubt"`
	Damage       string             `db:"damage"`
	Summary      string             `db:"summary"`
	Reason       string             `db:"reason"`
	Requirements store.List[string] `db:"requirements"`
}

func newestFirst(a, b place) int {
	return cmp.Or(strings.Compare(b.Date, a.Date), cmp.Compare(b.Position, a.Position), strings.Compare(b.Dir, a.Dir))
}

// loadRows returns every change by its folder, without its texts.
func loadRows(tx *store.Tx) (map[string]*row, error) {
	rows := map[string]*row{}
	err := store.Each(tx, func(r *row) error {
		rows[r.Dir] = r
		return nil
	}, "SELECT id, dir, name, date, position, base, archived_in, settled, doubt, damage FROM history_changes")
	return rows, err
}

// entry is a change that is ready to be stored.
type entry struct {
	*row
	folder *folder
	links  []link
}

func (e entry) insert(tx *store.Tx) error {
	const insert = "INSERT INTO history_changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
	_, err := tx.Get(&e.ID, insert, e.Dir, e.Name, e.Date, e.Position, e.Base, e.ArchivedIn, e.Settled, e.Doubt,
		e.Damage, e.Summary, e.Reason, e.Requirements)
	if err != nil {
		return err
	}
	return tx.ExecEach("INSERT OR IGNORE INTO history_links VALUES (?, ?, ?)", len(e.links), func(i int) []any {
		return []any{e.links[i].path, e.ID, e.links[i].commitID}
	})
}

func (e entry) insertWords(tx *store.Tx) error {
	return insertWords(tx, e.ID, e.Name+" "+e.Summary, e.folder.prose.String()+e.folder.wording.String())
}

func insertWords(tx *store.Tx, id int64, title, body string) error {
	const insert = "INSERT INTO history_words (rowid, title, body) VALUES (?, ?, ?)"
	return tx.Exec(insert, id, text.Words(title), text.Words(body))
}

func deleteRow(tx *store.Tx, dir string) error {
	var id int64
	if found, err := tx.Get(&id, "SELECT id FROM history_changes WHERE dir = ?", dir); !found {
		return err
	}
	for _, statement := range []string{
		"DELETE FROM history_changes WHERE id = ?",
		"DELETE FROM history_links WHERE change_id = ?",
		"DELETE FROM history_words WHERE rowid = ?",
	} {
		if err := tx.Exec(statement, id); err != nil {
			return err
		}
	}
	return nil
}

// replaceRows writes the words last: FTS5 starts a new segment whenever another table's statement comes between.
func replaceRows(tx *store.Tx, entries []entry) error {
	for _, e := range entries {
		if err := deleteRow(tx, e.Dir); err != nil {
			return err
		}
		if err := e.insert(tx); err != nil {
			return err
		}
	}
	for _, e := range entries {
		if err := e.insertWords(tx); err != nil {
			return err
		}
	}
	return nil
}

// maxWatched bounds what an answer costs in a project that keeps its archive out of Git.
const maxWatched = 20

// watched returns the newest folders that may change without a commit. rows are newest first.
func watched(rows []*row) (dirs []string) {
	for _, r := range rows {
		if (!r.Settled || r.Damage != "") && len(dirs) < maxWatched {
			dirs = append(dirs, r.Dir)
		}
	}
	return dirs
}

// unknown sums up the doubts and the damage of some changes.
func unknown(rows []*row, shallow bool) []string {
	sentences := []string{}
	if shallow {
		sentences = append(sentences,
			"This is a shallow clone, so older commits are not known. `git fetch --unshallow` brings them.")
	}
	doubted := map[string][]string{}
	var doubts, damaged []string
	for _, r := range rows {
		if r.Doubt != "" {
			doubts = append(doubts, r.Doubt)
			doubted[r.Doubt] = append(doubted[r.Doubt], text.OneLine(r.Name))
		}
		if r.Damage != "" {
			damaged = append(damaged, text.OneLine(r.Name+" ("+r.Damage+")"))
		}
	}
	slices.Sort(doubts)
	for _, doubt := range slices.Compact(doubts) {
		sentences = append(sentences, "Not all files are known of "+text.Some(doubted[doubt], 3)+": "+doubt+".")
	}
	if len(damaged) > 0 {
		sentences = append(sentences, "Archived folders with missing or broken files: "+text.Some(damaged, 3)+".")
	}
	return sentences
}
