package fingerprints_test

import (
	"maps"
	"slices"
	"testing"

	"comet/engine/store"
	"comet/workflow/internal/fingerprints"
	wt "comet/workflow/internal/workflowtest"
)

func TestEachMomentKeepsItsLastFingerprint(t *testing.T) {
	p := wt.New(t).InOpen(wt.TwoTasks)
	runID := p.Change().RunID
	for _, saved := range []fingerprints.Fingerprint{{"a": "1", "b": "2"}, {"规格.md": "3"}, {}} {
		p.OK(p.DB.Write(t.Context(), func(tx *store.Tx) error { return saved.Save(tx, runID, fingerprints.Confirmed) }))
		// An empty one was taken all the same, which callers tell by nil.
		got := wt.Must(fingerprints.Read(t.Context(), p.DB, runID, fingerprints.Confirmed))
		if got == nil || !maps.Equal(got, saved) {
			t.Errorf("saved %v, and got %#v", saved, got)
		}
	}
	if other := wt.Must(fingerprints.Read(t.Context(), p.DB, runID, fingerprints.Archived)); other != nil {
		t.Errorf("another moment has %v", other)
	}
}

func TestDifferences(t *testing.T) {
	before := fingerprints.Fingerprint{"same": "1", "edited": "2", "removed": "3"}
	after := fingerprints.Fingerprint{"same": "1", "edited": "4", "added": "5"}
	if got := after.Differences(before); !slices.Equal(got, []string{"added", "edited", "removed"}) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyADocumentsWordsCount(t *testing.T) {
	hash := func(content string) string { return fingerprints.OfText([]byte(content)) }
	failed := hash("Review: failed\n")
	if failed != hash("\r\nReview:  failed \r\n\r\n") || failed == hash("Review: passed") {
		t.Error("the hash follows the layout, or misses a word")
	}
}
