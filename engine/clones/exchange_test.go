package clones_test

import (
	"testing"
	"time"

	"comet/engine/clones"
	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// clone has the Session "dev", and a clock that a test moves.
type clone struct {
	t       *testing.T
	name    string
	db      *store.DB
	now     time.Time
	session *sessions.Session
	hasWork bool
}

func newClone(t *testing.T, name string, skew time.Duration) *clone {
	p := must(project.Find(t.TempDir(), func(string) string { return "" }))
	c := &clone{t: t, name: name, db: must(store.Open(t.Context(), p)), now: time.Now().Add(skew)}
	t.Cleanup(func() { _ = c.db.Close() })
	c.db.Now = func() time.Time { return c.now }
	c.session = must(sessions.Register(t.Context(), c.db, p, sessions.Identity{ID: "dev", Attested: true}))
	return c
}

func (c *clone) write(do func(*store.Tx) error) { must(0, c.db.Write(c.t.Context(), do)) }

func (c *clone) send() (changes clones.Changes) {
	c.write(func(tx *store.Tx) error {
		changes = must(clones.Unsent(tx, c.name, func(*store.Tx, string) (bool, error) { return c.hasWork, nil }))
		return changes.MarkSent(tx)
	})
	return changes
}

func (c *clone) hear(from *clone) {
	changes, lastSync := from.send(), store.Timestamp(c.now.Add(-time.Minute))
	c.write(func(tx *store.Tx) error { return changes.Receive(tx, lastSync) })
}

func (c *clone) find(name string) (*clones.Session, error) {
	return store.View(c.t.Context(), c.db, func(tx *store.Tx) (*clones.Session, error) { return clones.Find(tx, name) })
}

func TestAnActiveSessionIsAnnouncedEveryQuarterOfAnHour(t *testing.T) {
	c, announced := newClone(t, "oslo", 0), 0
	for range 60 {
		c.write(func(tx *store.Tx) error { return c.session.Seen(tx, "From a prompt") })
		for _, a := range c.send().Announced {
			if announced++; a.Name != "" {
				t.Errorf("%q has travelled", a.Name)
			}
		}
		c.now = c.now.Add(time.Minute)
	}
	if announced != 4 {
		t.Errorf("it was announced %d times in an hour", announced)
	}
	c.session.Name, c.session.Renamed = "Ann", true
	c.write(c.session.Save)
	if news := c.send().Announced; len(news) != 1 || news[0].Name != "Ann" {
		t.Errorf("a person's name for it gives %+v", news)
	}
}

func TestASilentSessionIsWithdrawnUnlessItHasWork(t *testing.T) {
	c := newClone(t, "oslo", 0)
	c.send()
	c.now = c.now.Add(15 * 24 * time.Hour)
	for _, c.hasWork = range []bool{true, false} {
		if withdrawn := len(c.send().Withdrawn) == 1; withdrawn == c.hasWork {
			t.Errorf("with work %v, withdrawn is %v", c.hasWork, withdrawn)
		}
	}
}

func TestOtherClonesAreHeardByThisClock(t *testing.T) {
	here := newClone(t, "paris", 0)
	here.hear(newClone(t, "ahead", 9*time.Hour))
	here.hear(newClone(t, "behind", -9*time.Hour))
	if _, err := here.find("dev"); !fault.Is(err, "CONFLICT") {
		t.Errorf("an ID that two clones use gives %v", err)
	}
	for address, ago := range map[string]time.Duration{"dev@ahead": 0, "dev@behind": time.Minute} {
		if got, want := must(here.find(address)).HeardAt, store.Timestamp(here.now.Add(-ago)); got != want {
			t.Errorf("%s was heard from at %s, want %s", address, got, want)
		}
	}
}

func TestAnAnnouncementIsNoSignOfLife(t *testing.T) {
	const silence = 5 * time.Hour
	here, there := newClone(t, "paris", silence), newClone(t, "oslo", -9*time.Hour)
	there.now = there.now.Add(silence)
	here.hear(there)
	if got, want := must(here.find("dev")).HeardAt, store.Timestamp(here.now.Add(-silence-time.Minute)); got != want {
		t.Errorf("it was heard from at %s, want %s", got, want)
	}
}
