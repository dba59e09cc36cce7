package mapsync

import (
	"context"
	"errors"
	"strings"

	"comet/engine/clones"
	"comet/engine/dispatch"
	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
)

// The folders of the team's ref. The first release refuses any file beside the nodes, so these have a ref of their own.
const (
	sessionsFolder    = "v1/sessions/"
	assignmentsFolder = "v1/assignments/"
)

func sessionPath(lineageID string) string { return sessionsFolder + lineageID + ".json" }

// assignmentPath spreads the files, so that an event rewrites only small trees.
func assignmentPath(id string) string {
	return assignmentsFolder + text.Hash(id)[:2] + "/" + id + ".json"
}

// idIn returns the name of a file without its ending.
func idIn(path string) string {
	return strings.TrimSuffix(path[strings.LastIndex(path, "/")+1:], ".json")
}

// teamNews is how the team's ref has changed since this clone last had it.
type teamNews struct {
	// whole means that the ref is new or was rewound, so that this is all that the remote has.
	whole       bool
	sessions    clones.Changes
	assignments dispatch.Arrivals
}

// teamNews reads and checks the files that differ between two commits, either of which may be "".
func (r repository) teamNews(ctx context.Context, from, to string) (*teamNews, error) {
	news := &teamNews{whole: !r.descends(ctx, to, from)}
	if to == "" {
		return news, nil
	}
	if news.whole {
		from = ""
	}
	if err := r.checkSize(ctx, teamRef(), to, assignmentPath("D23456789abcd")); err != nil {
		return nil, err
	}
	changed, err := r.changedFiles(ctx, from, to)
	if err != nil {
		return nil, err
	}
	blobs, err := r.read(ctx, teamRef(), changed)
	if err != nil {
		return nil, err
	}
	for _, file := range changed {
		if err := news.add(file.path, blobs[file.after]); err != nil {
			return nil, teamRef().refuse("%q: %v", text.Clip(file.path, 80), err)
		}
	}
	return news, nil
}

// add takes one file; blob is nil for one that is gone.
func (n *teamNews) add(path string, blob []byte) error {
	switch id := idIn(path); {
	case path == sessionPath(id) && blob == nil:
		n.sessions.Withdrawn = append(n.sessions.Withdrawn, id)
	case path == assignmentPath(id) && blob == nil:
		n.assignments.Dropped = append(n.assignments.Dropped, id)
	case path == sessionPath(id):
		var a clones.Announcement
		if err := decodeChecked(blob, &a, &a.LineageID, id); err != nil {
			return err
		}
		n.sessions.Announced = append(n.sessions.Announced, a)
	case path == assignmentPath(id):
		var a dispatch.Shared
		if err := decodeChecked(blob, &a, &a.ID, id); err != nil {
			return err
		}
		n.assignments.Changed = append(n.assignments.Changed, a)
	default:
		return errors.New("it is not in a format that this release knows")
	}
	return nil
}

// decodeChecked fills file, of which id is the field that must equal the file's name.
func decodeChecked(blob []byte, file interface{ Check() error }, id *string, name string) error {
	if err := text.JSON("", blob, file); err != nil {
		return errors.New(text.Clip(fault.From(err).Message, 200))
	}
	if *id != name {
		return errors.New("it holds another ID than its name says")
	}
	return file.Check()
}

// receive stores the news, and counts them in the status.
func (n *teamNews) receive(tx *store.Tx, status *Status) error {
	lastSync := string(status.SyncedAt)
	if n.whole {
		lastSync = ""
		if err := forgetTeam(tx); err != nil {
			return err
		}
	}
	if err := n.sessions.Receive(tx, lastSync); err != nil {
		return err
	}
	received, err := n.assignments.Receive(tx)
	status.Received += received.Moved
	status.Lost = append(status.Lost, received.Lost...)
	return err
}

// forgetTeam drops what was known of a remote's Sessions and assignments.
func forgetTeam(tx *store.Tx) error {
	if err := clones.ForgetRemote(tx); err != nil {
		return err
	}
	return dispatch.ForgetRemote(tx)
}

// unsentTeam is what the team's ref lacks of this clone.
type unsentTeam struct {
	sessions    clones.Changes
	assignments []dispatch.Shared
}

func loadUnsentTeam(tx *store.Tx, clone string) (unsent unsentTeam, err error) {
	if unsent.sessions, err = clones.Unsent(tx, clone, dispatch.AnyOpen); err != nil {
		return unsent, err
	}
	unsent.assignments, err = dispatch.Unsent(tx, clone)
	return unsent, err
}

func (u unsentTeam) empty() bool {
	return len(u.sessions.Announced)+len(u.sessions.Withdrawn)+len(u.assignments) == 0
}

func (u unsentTeam) files() (contents, error) {
	all := contents{}
	for _, a := range u.sessions.Announced {
		all[sessionPath(a.LineageID)] = text.Encode(a) + "\n"
	}
	for _, lineageID := range u.sessions.Withdrawn {
		all[sessionPath(lineageID)] = ""
	}
	for _, a := range u.assignments {
		all[assignmentPath(a.ID)] = text.Encode(a) + "\n"
	}
	for path, content := range all {
		if err := checkOwn(path, content); err != nil {
			return nil, fault.New("TOO_LARGE", "other clones would refuse %s: %v", path, err).
				Hint("Share Main alone, with `comet sync --team off`.")
		}
	}
	return all, nil
}

// checkOwn reads a file as other clones will, since one that they refuse stops everyone's sync.
func checkOwn(path, content string) error {
	switch {
	case content == "":
		return nil
	case len(content) > files.MaxRequest:
		return errors.New("it is over the limit of 16 MiB")
	}
	return new(teamNews).add(path, []byte(content))
}

func (u unsentTeam) markSent(tx *store.Tx) error {
	if err := u.sessions.MarkSent(tx); err != nil {
		return err
	}
	return dispatch.MarkSent(tx, u.assignments)
}
