package maps

import (
	"time"

	"comet/engine/fault"
	"comet/engine/store"
)

// DraftLease is how long a page's unsaved draft holds agents off unless the page renews it.
const DraftLease = 8 * time.Second

// Draft is a page of the workbench that has an unsaved edit.
type Draft struct {
	ID      string `db:"page" json:"id"`
	Dirty   bool   `db:"dirty" json:"dirty"`
	Version string `db:"version" json:"version"`
}

// drafts returns the live drafts on this map, or on Main, which it follows.
func (m *Map) drafts() ([]Draft, error) {
	const query = "SELECT page, true AS dirty, version FROM drafts WHERE map IN ('main', ?) AND expires_at > ?"
	return store.All[Draft](m.tx, query, m.Map, m.tx.Timestamp())
}

// RequireNoDraft keeps an agent from working on a map that a human is just editing.
func (m *Map) RequireNoDraft() error {
	if m.Caller.Human() {
		return nil
	}
	if drafts, err := m.drafts(); err != nil || len(drafts) == 0 {
		return err
	}
	return fault.New("UI_PENDING", "the user has an unsaved edit of the map in the workbench").
		Hint("Wait a few seconds and try again, or ask the user to save or discard it.")
}

// HoldDraft starts or renews a page's lease, or with dirty false ends it.
func (m *Map) HoldDraft(page, version string, dirty bool) error {
	if err := m.Caller.RequireHuman("hold a draft"); err != nil {
		return err
	}
	if err := m.tx.Exec("DELETE FROM drafts WHERE page = ? OR expires_at <= ?", page, m.tx.Timestamp()); err != nil {
		return err
	}
	if !dirty {
		return nil
	}
	expires := store.Timestamp(m.tx.Now.Add(DraftLease))
	return m.tx.Exec("INSERT INTO drafts VALUES (?, ?, ?, ?)", page, m.Map, version, expires)
}

// AnyDraft reports whether any page has an unsaved draft.
func AnyDraft(tx *store.Tx) (bool, error) {
	return tx.Exists("SELECT 1 FROM drafts WHERE expires_at > ?", tx.Timestamp())
}
