package dispatch

import (
	"cmp"
	"slices"
	"strings"

	"comet/engine/attachments"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// View is an assignment as callers see it.
type View struct {
	Task // its Record, under the released name of this field
	Reports
	SessionID string   `json:"sessionId"`
	Label     string   `json:"label"`
	Tester    text.Opt `json:"tester"`
	Controls  []string `json:"controls"`
	Next      string   `json:"next,omitempty"`
	Duplicate bool     `json:"duplicate,omitempty"`
	// Clone is where the Executor is, and MovedIn where the last event was made, unless that is here.
	Clone   string `json:"clone,omitempty"`
	MovedIn string `json:"movedIn,omitempty"`
	// Lost says which events of this clone were undone, since another's reached the remote first.
	Lost []string `json:"lost,omitempty"`
	// Attachments are where the files of its item can be opened.
	Attachments []string `json:"attachments,omitempty"`
	// Notice says why the Session could not be woken, or that an event or a commit has yet to be pushed.
	Notice string `json:"notice,omitempty"`
}

// AwaitsHuman reports whether a human can settle the assignment now.
func (v *View) AwaitsHuman() bool { return v.in(stages{finished, awaitingMerge, planReady}) }

// holderOf returns an empty Session for a lineage that was given up, or is another clone's.
func holderOf(tx *store.Tx, lineageID string) (*sessions.Session, error) {
	holder, err := sessions.Holder(tx, lineageID)
	return cmp.Or(holder, &sessions.Session{}), err
}

func (r *Record) view(tx *store.Tx) (*View, error) {
	main, err := maps.OpenMain(tx, system())
	if err != nil {
		return nil, err
	}
	return r.viewIn(main)
}

func (r *Record) viewIn(main *maps.Map) (*View, error) {
	tx := main.Tx()
	holder, err := memberOf(tx, r.lineageID())
	if err != nil {
		return nil, err
	}
	view := &View{
		Task:      *r,
		Reports:   r.Reports,
		SessionID: cmp.Or(holder.id, r.Assignee),
		Label:     holder.label,
		Controls:  r.controls(),
		Next:      r.next(),
		Clone:     holder.clone,
		MovedIn:   r.movedIn(),
		Lost:      r.Losses.items(),
	}
	if r.Stage == awaitingCI && holder.clone != "" {
		view.Next = r.Reports.Handoff.fetchAdvice() + " " + view.Next
	}
	if view.Next, err = r.nextWithItem(main, view.Next); err != nil {
		return nil, err
	}
	if r.testerID() == "" {
		return view, nil
	}
	checker, err := memberOf(tx, r.testerID())
	view.Tester = text.Opt(checker.label)
	return view, err
}

// nextWithItem corrects the next step of work in progress, if its item has left Main or been closed meanwhile.
func (r *Record) nextWithItem(main *maps.Map, next string) (string, error) {
	if r.in(settled()) || r.Stage == cancelling {
		return next, nil
	}
	work, err := r.item(main)
	if err != nil {
		return "", err
	}
	if work == nil {
		return r.ItemID + " was deleted or assigned anew, so no result can be approved. " +
			"The Coordinator or the user runs `comet map task cancel " + r.ID + "`.", nil
	}
	hidden, err := main.Hidden(work.Node)
	switch {
	case err != nil:
		return "", err
	case hidden:
		return "The node of " + r.ItemID + " has been cancelled in Main. " + next, nil
	case !tree.Open(work.Item):
		return r.ItemID + " is already " + work.Item.Text("status") + " in Main. " + next, nil
	}
	return next, nil
}

// addNotice keeps the earlier ones.
func (v *View) addNotice(notice string) { v.Notice = strings.TrimSpace(v.Notice + " " + notice) }

// awaitsSync reports whether another clone has a part in the assignment, and lacks one of its events.
func (v *View) awaitsSync() bool {
	if v.Clone != "" {
		return v.Travel != sent
	}
	return v.Travel == sentInPart && slices.ContainsFunc(v.History.items(), func(s step) bool { return s.Clone != "" })
}

// LocateAttachments fills in the Attachments of the views that are not over.
func LocateAttachments(tx *store.Tx, p *project.Project, views ...*View) error {
	main, err := maps.OpenMain(tx, system())
	if err != nil {
		return err
	}
	for _, view := range views {
		if view.in(over()) {
			continue
		}
		work, err := view.item(main)
		if err != nil {
			return err
		}
		if work != nil {
			view.Attachments = attachments.Locate(p, work.Item)
		}
	}
	return nil
}

// List returns the assignments that concern the caller, open ones first and then the newest:
// all for a controller, and else its own and those that it may test.
func List(tx *store.Tx, caller sessions.Caller) ([]*View, error) {
	role, err := roleOf(tx, caller)
	if err != nil {
		return nil, err
	}
	const query = `SELECT * FROM dispatches WHERE ?1 OR seat = ?2 OR tester_seat = ?2 OR ?3 AND stage = ?4
		ORDER BY stage IN (SELECT value FROM json_each(?5)), rowid DESC LIMIT 200`
	seesAll, tests := caller.Human() || role == sessions.Coordinator, role == sessions.Tester
	records, err := store.All[Record](tx, query, seesAll, caller.LineageID(), tests, awaitingCI, over())
	if err != nil {
		return nil, err
	}
	main, err := maps.OpenMain(tx, system())
	if err != nil {
		return nil, err
	}
	views := make([]*View, len(records))
	for i := range records {
		if views[i], err = records[i].viewIn(main); err != nil {
			return nil, err
		}
	}
	return views, nil
}

// Current returns the assignment that occupies a lineage, or nil.
func Current(tx *store.Tx, lineageID string) (*View, error) {
	r, err := oldestIn(tx, lineageID, occupying())
	if err != nil || r == nil {
		return nil, err
	}
	return r.view(tx)
}
