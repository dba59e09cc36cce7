package oversight

import (
	"context"
	"slices"

	"comet/engine/mapsync"
	"comet/engine/store"
	"comet/engine/text"
)

// Card is one thing that waits for a person.
type Card struct {
	Kind string `json:"kind"`
	// Key names the card for as long as it waits, whatever it shows.
	Key string `json:"key"`
	// View is main, or session:ID for a card that concerns one Session.
	View string `json:"view"`
	// Digest identifies what the card shows. A decision sends it back.
	Digest    string `json:"digest"`
	Dismissed bool   `json:"dismissed"`
	Subject   any    `json:"subject"`
}

// The kinds of Card.
const (
	KindConflict     = "conflict"
	KindSync         = "sync"
	KindVerification = "verification"
	KindBranch       = "branch"
	KindStalled      = "stalled"
	KindPlan         = "plan"
	KindResult       = "result"
	KindArchive      = "archive"
	KindProposal     = "proposal"
	KindPublication  = "publication"
)

// kind is one row of the table.
type kind struct {
	name string
	// noun is what `comet status` counts.
	noun string
	find func(*survey) []Card
}

// kinds is the table of all that can wait for a person, the most urgent first.
// Needs you, its badge, the tab's title and `comet status` are drawn from it.
func kinds() []kind {
	return []kind{
		{KindConflict, "map conflict", conflictCards},
		{KindSync, "sync conflict", syncCards},
		{KindVerification, "failing verification", changesOf(KindVerification)},
		{KindBranch, "displaced change", changesOf(KindBranch)},
		{KindStalled, "stalled assignment", assignmentsWhere(hasStalled)},
		{KindPlan, "plan", assignmentsWhere(hasPlanToApprove)},
		{KindResult, "result", assignmentsWhere(hasResultToReview)},
		{KindArchive, "archive", changesOf(KindArchive)},
		{KindProposal, "proposal", proposalCards},
		{KindPublication, "publication", publicationCards},
	}
}

// survey is all that the table is read against.
type survey struct {
	changes      []Card
	assignments  []Assignment
	sync         *mapsync.Status
	conflicts    []Conflict
	proposals    []Proposal
	publications []ShownPublication
	dismissed    map[string]string
}

func (s Service) survey(ctx context.Context) (*survey, error) {
	found := &survey{}
	if err := s.surveyMaps(ctx, found); err != nil {
		return nil, err
	}
	return found, s.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if found.assignments, err = s.assignments(tx); err != nil {
			return err
		}
		if found.sync, err = mapsync.WholeStatusOf(tx); err != nil {
			return err
		}
		found.dismissed, err = dismissals(tx)
		return err
	})
}

// Cards lists what waits for a person. The caller brings the cards of changes, whose rules are the workflow's.
func (s Service) Cards(ctx context.Context, ofChanges []Card) ([]Card, error) {
	found, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	found.changes = ofChanges
	cards := []Card{}
	for _, row := range kinds() {
		for _, card := range row.find(found) {
			card.Kind, card.Key = row.name, row.name+" "+card.Key
			digest, dismissed := found.dismissed[card.Key]
			card.Dismissed = dismissed && digest == card.Digest
			cards = append(cards, card)
		}
	}
	return cards, nil
}

func changesOf(kind string) func(*survey) []Card {
	return func(found *survey) []Card {
		return slices.DeleteFunc(slices.Clone(found.changes), func(card Card) bool { return card.Kind != kind })
	}
}

// syncCards is one card for all the conflicts, which a sync settles at once.
func syncCards(found *survey) []Card {
	if len(found.sync.Conflicts) == 0 {
		return nil
	}
	return []Card{{Key: "remote", View: mainView, Digest: found.sync.Digest, Subject: found.sync.Conflicts}}
}

// Tally is how many cards of one kind wait.
type Tally struct {
	Kind  string `json:"kind"`
	Count int    `json:"count"`
	// Text reads as "2 proposals".
	Text string `json:"-"`
}

// Count tallies the cards that are not dismissed. It tells nothing of their content, which not every agent may read.
func Count(cards []Card) []Tally {
	counts := map[string]int{}
	for _, card := range cards {
		if !card.Dismissed {
			counts[card.Kind]++
		}
	}
	tallies := []Tally{}
	for _, row := range kinds() {
		if count := counts[row.name]; count > 0 {
			tallies = append(tallies, Tally{Kind: row.name, Count: count, Text: text.Count(count, row.noun)})
		}
	}
	return tallies
}

// Subjects returns those of the cards of some kinds, dismissed or not. T must be their type.
func Subjects[T any](cards []Card, kinds ...string) []T {
	subjects := []T{}
	for _, card := range cards {
		if slices.Contains(kinds, card.Kind) {
			subjects = append(subjects, card.Subject.(T))
		}
	}
	return subjects
}
