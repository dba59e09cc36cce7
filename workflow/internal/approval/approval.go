// Package approval binds the user's yes to what it was said of: the source, the delta specs and the proof.
package approval

import (
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/shown"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/fingerprints"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// The parts of a confirmation's fingerprint, besides one for each delta file. They read as a message names them.
const (
	partSource = "the source"
	partBases  = "the requirements that the deltas alter"
	partProof  = "the proof"
	partActor  = "who confirmed"
)

// Approvals takes and checks the confirmations of one worktree's changes.
type Approvals struct {
	Changes changes.Table
	Inputs  *evidence.Reader
	Merger  *merging.Merger
}

// Subject is what a confirmation covers, as it is now.
type Subject struct {
	source evidence.Manifest
	specs  fingerprints.Fingerprint
	// Proof is the digest of the proof's findings, or "" if it has none.
	Proof string
}

// HumanOnly reports whether only a click in the workbench confirms an archive.
func (a *Approvals) HumanOnly() bool {
	return a.Inputs.Layout.Config.Approval == project.ApprovalWorkbench
}

// Subject looks at a change. Of a larger repository it takes the project's part; the evidence covers the rest.
func (a *Approvals) Subject(ctx context.Context, c *changes.Change) (*Subject, error) {
	content, err := a.Inputs.Content(ctx)
	if err != nil {
		return nil, err
	}
	outside := func(blob git.Blob) bool { return files.Within(blob.Path, "..") }
	bases, err := a.Merger.Replaced(ctx, &c.Row)
	if err != nil {
		return nil, err
	}
	subject := &Subject{
		source: evidence.NewManifest(slices.DeleteFunc(slices.Clone(content.Files), outside)),
		specs:  fingerprints.Fingerprint{partBases: hashBases(bases)},
	}
	// What cannot be read here cannot be merged either, and the archive says so.
	capabilities, _ := specs.Capabilities(a.Inputs.Layout.Root, c.File("specs"))
	for _, capability := range capabilities {
		a.addDocument(subject.specs, c.File(path.Join("specs", capability, "spec.md")))
	}
	a.addDocument(subject.specs, c.File(".openspec.yaml"))
	return subject, nil
}

func hashBases(bases []specs.Base) string {
	var all strings.Builder
	for _, base := range bases {
		all.WriteString(base.Capability + "\n" + base.Text + "\n")
	}
	return fingerprints.OfText([]byte(all.String()))
}

func (a *Approvals) addDocument(f fingerprints.Fingerprint, name string) {
	if file, _ := a.Inputs.Layout.Root.ReadText(name, files.MaxDocument); file != nil {
		f[name] = text.Hash(text.LF(string(file.Text)))
	} else if raw, _ := a.Inputs.Layout.Root.Read(name, files.MaxDocument); raw != nil {
		f[name] = text.Hash(raw) // one with a bad byte is still shown
	}
}

// Ended says why the change's confirmation no longer counts, or returns "".
func (a *Approvals) Ended(ctx context.Context, c *changes.Change, now *Subject) (string, error) {
	if c.ArchiveConfirmation != state.Confirmed {
		return "", nil
	}
	confirmed, err := fingerprints.Read(ctx, a.Changes.DB, c.RunID, fingerprints.Confirmed)
	if confirmed == nil { // an earlier release took it, and kept nothing to compare
		return "", err
	}
	if a.HumanOnly() && confirmed[partActor] != store.Human {
		return "no human gave it in the workbench", nil
	}
	worktree := evidence.Worktree{Reader: a.Inputs, Change: &c.Row}
	changed, known := worktree.ChangedSince(ctx, now.source, confirmed[partSource])
	if !known {
		changed = []string{partSource}
	}
	if confirmed[partProof] != now.Proof {
		changed = append(changed, partProof)
	}
	delete(confirmed, partProof)
	delete(confirmed, partActor)
	delete(confirmed, partSource)
	if changed = append(changed, now.specs.Differences(confirmed)...); len(changed) == 0 {
		return "", nil
	}
	return text.Clip(text.Some(changed, 3), 240) + " changed after it", nil
}

// Keep saves the list of source files, so that one which changes later can be named.
func (s *Subject) Keep(store files.Dir) error { return s.source.Save(store) }

// Record keeps what the caller's confirmation covers.
func (a *Approvals) Record(tx *store.Tx, r *changes.Row, subject *Subject) error {
	confirmed := fingerprints.Fingerprint{
		partSource: subject.source.Digest, partProof: subject.Proof, partActor: a.Changes.Actor.Kind,
	}
	for name, hash := range subject.specs {
		confirmed[name] = hash
	}
	return confirmed.Save(tx, r.RunID, fingerprints.Confirmed)
}

// shown is what the workbench shows to whoever confirms.
func (a *Approvals) shown(c *changes.Change, subject *Subject) shown.Parts {
	documents := fingerprints.Fingerprint{}
	for _, name := range append(c.RecordedDocuments(), c.ProposalPath(), c.File(docs.Design), c.TasksPath()) {
		a.addDocument(documents, name)
	}
	return shown.Parts{
		{Name: partSource, Content: subject.source.Digest},
		{Name: "the delta specs", Content: subject.specs},
		{Name: "the documents", Content: documents},
		{Name: partProof, Content: subject.Proof},
	}
}

// Digest identifies all that is shown of a change.
func (a *Approvals) Digest(c *changes.Change, subject *Subject) string {
	return a.shown(c, subject).Digest()
}

// RequireShown refuses a decision on something other than what is there now.
func (a *Approvals) RequireShown(c *changes.Change, subject *Subject, digest string) error {
	return a.shown(c, subject).Require(digest, c.Name)
}
