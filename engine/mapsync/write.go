package mapsync

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"comet/engine/git"
)

// contents are files by their path. An empty one is to be deleted.
type contents map[string]string

// advance is a ref's way from the remote's commit to one that was built here. With nothing changed, they are the same.
type advance struct {
	ref      sharedRef
	from, to string
	changed  int
}

// commit writes files over parent, which may be "".
func (r repository) commit(
	ctx context.Context, ref sharedRef, parent string, at time.Time, all contents,
) (advance, error) {
	stay := advance{ref: ref, from: parent, to: parent}
	if len(all) == 0 {
		return stay, nil
	}
	message := "Update the " + ref.holds
	stream := fmt.Appendf(nil, "reset %s\ncommit %[1]s\nmark :1\n", builtRef)
	stream = fmt.Appendf(stream, "committer comet <comet@localhost> %d +0000\n", at.Unix())
	stream = fmt.Appendf(stream, "data %d\n%s\n", len(message), message)
	if parent != "" {
		stream = fmt.Appendf(stream, "from %s\n", parent)
	}
	for path, content := range all {
		if content == "" {
			stream = fmt.Appendf(stream, "D %s\n", path)
		} else {
			stream = fmt.Appendf(stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
		}
	}
	// The git of a killed sync may still run: it must not commit half a stream,
	// and the ref cannot be trusted to be ours.
	stream = append(stream, "\nget-mark :1\ndone\n"...)
	out, err := r.git(ctx, stream, "fast-import", "--quiet", "--force", "--done")
	if err != nil {
		return stay, err
	}
	built := strings.TrimSpace(string(out))
	changed, err := r.changedFiles(ctx, parent, built)
	if err != nil || len(changed) == 0 {
		return stay, err
	}
	return advance{ref: ref, from: parent, to: built, changed: len(changed)}, nil
}

// push sends the advances together, or else in their order until one fails.
func (r repository) push(ctx context.Context, together bool, advances ...advance) error {
	advances = slices.DeleteFunc(advances, func(a advance) bool { return a.changed == 0 })
	size := 1
	if together {
		size = max(len(advances), 1)
	}
	for batch := range slices.Chunk(advances, size) {
		if err := r.pushAll(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// pushAll succeeds only while each of the remote's refs is still where it was.
func (r repository) pushAll(ctx context.Context, advances []advance) error {
	args, refspecs := git.PlainPush(), []string{"--", r.remote}
	if len(advances) > 1 {
		args = append(args, "--atomic")
	}
	var updates []byte
	for _, a := range advances {
		args = append(args, "--force-with-lease="+a.ref.name+":"+a.from)
		refspecs = append(refspecs, a.to+":"+a.ref.name)
		updates = fmt.Appendln(updates, "update", a.ref.fetched, a.to)
	}
	if _, err := r.git(ctx, nil, append(args, refspecs...)...); err != nil {
		return err
	}
	_, _ = r.git(ctx, updates, "update-ref", "--stdin") // it only spares the next fetch some work
	return nil
}
