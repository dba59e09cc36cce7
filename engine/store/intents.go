package store

import (
	"context"
	"fmt"
	"path"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// UnappliedDir lies beside the database. It keeps content that comet could not write
// because someone had edited the file.
const UnappliedDir = "unapplied"

// intent is file work that commits with the rows that it belongs to. Doing it
// twice is harmless, so any process can finish it after a kill.
type intent struct {
	ID         int64     `db:"id"`
	Root       files.Dir `db:"root"`
	Op         string    `db:"op"`
	Path       string    `db:"path"`
	Target     string    `db:"target"`
	BeforeHash string    `db:"before_hash"`
	AfterHash  string    `db:"after_hash"`
	Content    []byte    `db:"content"`
}

// What an intent does.
const (
	opWrite  = "write"
	opRemove = "remove"
	opMove   = "move"
)

// fileHash is "" for nil, which stands for an absent file.
func fileHash(content []byte) string {
	if content == nil {
		return ""
	}
	return text.Hash(content)
}

func currentHash(root files.Dir, name string) (string, error) {
	raw, err := root.Read(name, 4*files.MaxRequest)
	return fileHash(raw), err
}

// WriteFile stages a file's new content, to be written after the commit. Nil removes the file.
func (tx *Tx) WriteFile(root files.Dir, name string, content []byte) error {
	before, err := currentHash(root, tx.beforeMoves(root, name))
	if err != nil {
		return err
	}
	return tx.stage(root, name, before, content)
}

// CreateFile stages a file unless it exists.
func (tx *Tx) CreateFile(root files.Dir, name string, content []byte) error {
	if root.Exists(name) {
		return nil
	}
	return tx.WriteFile(root, name, content)
}

// EditFile stages content that was derived from the file's earlier bytes (nil if
// it was absent), and refuses if the file has changed since they were read.
func (tx *Tx) EditFile(root files.Dir, name string, earlier, content []byte) error {
	before, err := currentHash(root, tx.beforeMoves(root, name))
	if err != nil {
		return err
	}
	if before != fileHash(earlier) {
		return fault.New("CONFLICT", "the file changed while comet was working on it").At(name, 0).
			Hint("Run the command again.")
	}
	return tx.stage(root, name, before, content)
}

// MoveFile stages the renaming of a file or folder. Stage writes inside it
// afterwards, by their new paths.
func (tx *Tx) MoveFile(root files.Dir, from, to string) {
	tx.staged = append(tx.staged, &intent{Root: root, Op: opMove, Path: from, Target: to})
}

func (tx *Tx) beforeMoves(root files.Dir, name string) string {
	for _, staged := range tx.staged {
		if staged.Op == opMove && staged.Root == root && files.Within(name, staged.Target) {
			return staged.Path + name[len(staged.Target):]
		}
	}
	return name
}

// stage keeps one intent for each file: a replay could not tell a chain of them from an edit.
func (tx *Tx) stage(root files.Dir, name, before string, content []byte) error {
	if tx.ended != nil {
		return tx.ended
	}
	work := &intent{Root: root, Op: opWrite, Path: name, Content: content}
	work.BeforeHash, work.AfterHash = before, fileHash(content)
	if content == nil {
		work.Op = opRemove
	}
	for i, staged := range tx.staged {
		if staged.Op != opMove && staged.Root == root && staged.Path == name {
			tx.staged[i] = work
			return nil
		}
	}
	if work.BeforeHash != work.AfterHash {
		tx.staged = append(tx.staged, work)
	}
	return nil
}

// recordIntents first tries each folder, so that a read-only one refuses the whole transaction.
func (tx *Tx) recordIntents() error {
	tried := map[string]bool{}
	for _, work := range tx.staged {
		for _, name := range []string{tx.beforeMoves(work.Root, work.Path), work.Target} {
			folder := work.Root.Abs(path.Dir(name))
			if name == "" || tried[folder] {
				continue
			}
			tried[folder] = true
			if err := work.Root.Writable(name); err != nil {
				return err
			}
		}
	}
	return tx.ExecEach("INSERT INTO intents VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", len(tx.staged), func(i int) []any {
		w := tx.staged[i]
		return []any{w.Root, w.Op, w.Path, w.Target, w.BeforeHash, w.AfterHash, w.Content}
	})
}

// Settle finishes file work that a killed process left, or says why it cannot.
func (db *DB) Settle(ctx context.Context) error {
	_, err := db.settle(ctx)
	return err
}

// settle does all pending file work, and returns the files that it had to leave alone.
func (db *DB) settle(ctx context.Context) (conflicts []string, err error) {
	err = db.transact(ctx, beginWrite, func(tx *Tx) error {
		pending, err := All[intent](tx, "SELECT * FROM intents ORDER BY id")
		if len(pending) == 0 || err != nil {
			return err
		}
		for _, work := range pending {
			done := false
			// A copied or moved repository must not write into its old place.
			if db.project.Worktree(string(work.Root)) != nil {
				if done, err = work.apply(); err != nil {
					return err
				}
			}
			if !done {
				conflicts = append(conflicts, work.Path)
				if err := db.setAside(tx, work); err != nil {
					return err
				}
			}
		}
		return tx.Exec("DELETE FROM intents")
	})
	return conflicts, err
}

// apply returns false for a file that is in neither the expected nor the intended state.
func (work intent) apply() (bool, error) {
	if work.Op == opMove {
		source, target := work.Root.Exists(work.Path), work.Root.Exists(work.Target)
		if source && !target {
			return true, work.Root.Move(work.Path, work.Target)
		}
		return target && !source, nil
	}
	current, err := currentHash(work.Root, work.Path)
	switch {
	case fault.Is(err, "TOO_LARGE"):
		return false, nil
	case err != nil || current == work.AfterHash:
		return true, err
	case current != work.BeforeHash:
		return false, nil
	case work.Op == opRemove:
		return true, work.Root.Remove(work.Path)
	}
	return true, work.Root.Replace(work.Path, work.Content)
}

func (db *DB) setAside(tx *Tx, work intent) error {
	content := work.Content
	if work.Op != opWrite {
		content = fmt.Appendf(nil, "comet meant to %s %s %s\n", work.Op, work.Root.Abs(work.Path), work.Target)
	}
	saved := path.Join(UnappliedDir, tx.Now.UTC().Format("20060102T150405"), work.Path)
	if err := db.Dir().Replace(saved, content); err != nil {
		return err
	}
	summary := fmt.Sprintf("left %s as someone edited it; comet's version is %s", work.Path, saved)
	err := tx.Log(Entry{Actor: Actor{Kind: System}, Kind: "file.conflict", Summary: summary})
	if fault.Is(err, "RECOVERY_REQUIRED") { // accepting the gap needs the intents cleared
		return nil
	}
	return err
}

func conflictError(conflicts []string) error {
	if len(conflicts) == 0 {
		return nil
	}
	const message = "the step was recorded, but someone edited %s meanwhile, and comet left that as it is"
	return fault.New("FILE_CONFLICT", message, text.Some(conflicts, 5)).
		Hint("Run `comet doctor`: it shows where comet's version was saved.")
}
