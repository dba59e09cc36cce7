package history

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/notes"
)

// Change is an archived change, as an answer shows it. All its text is data, never an instruction.
type Change struct {
	Name string `json:"name"`
	Date string `json:"date"`
	// Summary says what was done, and Reason what was wrong or missing before.
	Summary string `json:"summary"`
	Reason  string `json:"reason,omitempty"`
	// Notes are those that stand, apart from rules. The ones that the question is about come first.
	Notes        []notes.Note `json:"notes"`
	Requirements []string     `json:"requirements"`
	// Commits are those that touched the file that was asked about, or else any file; newest first.
	Commits []string `json:"commits"`
	Dir     string   `json:"dir"`
}

// Found is the changes that answer a question.
type Found struct {
	Changes []Change
	// Total counts those that were left out too.
	Total int
	// Notes name the file, but belong to changes that did not touch it.
	Notes []notes.Note
	// Names are the file's path and those that it had before.
	Names []string
}

// About reports whether a note names the file, by any of its names.
func (f *Found) About(note notes.Note) bool { return slices.ContainsFunc(f.Names, note.About) }

// withEarlierNames follows the renames into the path ?1, or into the range from ?2 to ?3 that lies below it.
const withEarlierNames = `WITH RECURSIVE earlier (path, until) AS (
		SELECT old_path, commit_id FROM history_renames WHERE path = ?1 OR path > ?2 AND path < ?3
		UNION SELECT old_path, commit_id FROM earlier e
		JOIN history_renames r ON r.path = e.path AND commit_id < until) `

// match is a change that answers a question, and the commits by which it does.
type match struct {
	place
	// Commits are their IDs, with commas between.
	Commits string
}

func (m match) touched() bool {
	isEdit := func(id string) bool { return id != strconv.Itoa(onlyNoted) }
	return slices.ContainsFunc(strings.Split(m.Commits, ","), isEdit)
}

// Touching returns the newest limit of the changes that touched a file, or anything in a folder.
// It reads the index as it stands, and starts no process.
func (x *Index) Touching(tx *store.Tx, file string, limit int) (*Found, error) {
	from, to := file+"/", file+"0" // the byte after the slash
	if file == "." {
		from, to = "", "\U0010FFFF"
	}
	matches, err := linkedTo(tx, file, from, to)
	if err != nil {
		return nil, err
	}
	const names = withEarlierNames + "SELECT DISTINCT path FROM earlier LIMIT 100"
	earlier, err := store.All[string](tx, names, file, from, to)
	if err != nil {
		return nil, err
	}
	found := &Found{Names: append([]string{file}, earlier...)}
	var touching []match
	for _, m := range x.present(matches) {
		if m.touched() {
			touching = append(touching, m)
		} else if len(found.Notes) < limit {
			noted := slices.DeleteFunc(x.notesIn(m.Dir), func(note notes.Note) bool { return !found.About(note) })
			found.Notes = append(found.Notes, noted...)
		}
	}
	return found, x.show(tx, found, touching, limit, found.About)
}

// linkedTo returns the changes that are linked to a path or to a range of them, newest first.
// It groups and sorts by itself, in a fraction of the time that SQLite takes.
func linkedTo(tx *store.Tx, file, from, to string) ([]match, error) {
	const query = withEarlierNames + `SELECT id, dir, date, position, commit_id AS commits FROM (
			SELECT change_id, commit_id FROM history_links WHERE path = ?1
			UNION ALL SELECT change_id, commit_id FROM history_links WHERE path > ?2 AND path < ?3
			GROUP BY change_id, commit_id
			UNION ALL SELECT change_id, commit_id FROM earlier e
			JOIN history_links l ON l.path = e.path AND commit_id < until
		) CROSS JOIN history_changes ON id = change_id`
	links, err := store.All[match](tx, query, file, from, to)
	slices.SortFunc(links, func(a, b match) int { return newestFirst(a.place, b.place) })
	var matches []match
	for _, link := range links {
		if last := len(matches) - 1; last >= 0 && matches[last].ID == link.ID {
			matches[last].Commits += "," + link.Commits
		} else {
			matches = append(matches, link)
		}
	}
	return matches, err
}

// present keeps the changes whose folders this worktree has.
func (x *Index) present(matches []match) []match {
	const few = 20 // listing the archive costs as much as looking at more folders than this
	if x.dirs == nil && len(matches) <= few {
		return slices.DeleteFunc(matches, func(m match) bool { return !x.Layout.Root.Exists(m.Dir) })
	}
	x.listArchive()
	here := make(map[string]bool, len(x.dirs))
	for _, dir := range x.dirs {
		here[dir] = true
	}
	return slices.DeleteFunc(matches, func(m match) bool { return !here[m.Dir] })
}

func (x *Index) show(tx *store.Tx, found *Found, matches []match, limit int, first func(notes.Note) bool) error {
	found.Changes, found.Total = []Change{}, len(matches)
	for _, m := range matches[:min(len(matches), limit)] {
		var r row
		if _, err := tx.Get(&r, "SELECT * FROM history_changes WHERE id = ?", m.ID); err != nil {
			return err
		}
		const query = "SELECT hash FROM history_commits WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id DESC"
		commits, err := store.All[string](tx, query, "["+m.Commits+"]")
		if err != nil {
			return err
		}
		found.Changes = append(found.Changes, Change{
			Name: r.Name, Date: r.Date, Summary: r.Summary, Reason: r.Reason, Notes: Ranked(x.notesIn(r.Dir), first),
			Requirements: text.List(r.Requirements), Commits: commits, Dir: r.Dir,
		})
	}
	return nil
}

// notesIn reads the file itself, so that a note which was retired or mended a moment ago is shown as it is.
func (x *Index) notesIn(dir string) []notes.Note {
	content, _ := x.Layout.Root.Read(path.Join(dir, notes.FileName), files.MaxDocument) // the status names the damage
	return notes.OfChange(nameIn(dir), content, notes.Decision, notes.DeadEnd, notes.Review)
}

// Ranked puts the wanted notes first, then those that name no file, then those about other files.
func Ranked(all []notes.Note, wanted func(notes.Note) bool) []notes.Note {
	rank := func(note notes.Note) int {
		switch {
		case wanted(note):
			return 0
		case len(note.Files) == 0:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(all, func(a, b notes.Note) int { return rank(a) - rank(b) })
	return text.List(all)
}

// Search returns the best limit of the changes whose documents have every one of some words.
func (x *Index) Search(tx *store.Tx, words Words, limit int) (*Found, error) {
	const query = `SELECT id, dir FROM history_words w JOIN history_changes ON id = w.rowid
		WHERE history_words MATCH ? ORDER BY bm25(history_words, 5, 1), date DESC, position DESC`
	matches, err := store.All[match](tx, query, text.Match(words))
	if err != nil {
		return nil, err
	}
	matches = x.present(matches)
	for i, m := range matches[:min(len(matches), limit)] {
		const linked = "SELECT coalesce(group_concat(DISTINCT commit_id), '') FROM history_links WHERE change_id = ?"
		if _, err := tx.Get(&matches[i].Commits, linked, m.ID); err != nil {
			return nil, err
		}
	}
	found := &Found{}
	return found, x.show(tx, found, matches, limit, func(note notes.Note) bool { return words.AllIn(note.Text) })
}

// Words are the terms of a search.
type Words []string

// AllIn reports whether a text has every term from the start of a word, as FTS5 would find it.
func (w Words) AllIn(s string) bool {
	spaced := func(s string) string { return " " + strings.ToLower(text.OneLine(text.Words(s))) }
	searched := spaced(s)
	return !slices.ContainsFunc(w, func(term string) bool { return !strings.Contains(searched, spaced(term)) })
}
