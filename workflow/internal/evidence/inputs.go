// Package evidence runs checks and judges whether their results still hold.
package evidence

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/text"
)

// ManifestDir lies beside the database. It keeps the file list behind each digest, so
// that stale evidence can name what changed.
const ManifestDir = "inputs"

// Inputs is the content that a check's result depends on.
type Inputs struct {
	Digest   string
	manifest []byte // NUL-separated pairs of a name and its content's identity
}

// Reader takes Inputs. It looks at the files once, until Refresh.
type Reader struct {
	Project *project.Project
	Checks  project.Checks
	// Own are the workflow's own folders, which are never inputs.
	Own []string
	// Store is the folder of the database.
	Store files.Dir

	content []git.Blob
	policy  *policy
}

// Refresh makes the next Inputs look at the files again.
func (r *Reader) Refresh() { r.policy = nil }

// Inputs returns what a command depends on now.
func (r *Reader) Inputs(ctx context.Context, command project.Command) (*Inputs, error) {
	if r.policy == nil {
		loaded, err := loadPolicy(r.Project)
		if err == nil {
			r.content, err = r.Content(ctx)
		}
		if err != nil {
			return nil, err
		}
		r.policy = loaded
	}
	rule := r.policy.ruleFor(command)
	manifest := make([]byte, 0, 100*len(r.content))
	add := func(name string, identity ...string) {
		manifest = append(append(manifest, name...), 0)
		for _, part := range identity {
			manifest = append(manifest, part...)
		}
		manifest = append(manifest, 0)
	}
	for _, blob := range r.content {
		if rule.covers(blob.Path) {
			add(blob.Path, blob.Mode, blob.ID)
		}
	}
	add(project.PolicyPath, text.Hash(text.Encode(r.policy)))
	add("checks in "+project.ConfigPath, text.Hash(text.Encode(r.Checks)))
	for _, name := range rule.Env {
		add("$"+name, text.Hash(r.Project.Getenv(name)))
	}
	return &Inputs{Digest: text.Hash(manifest), manifest: manifest}, nil
}

// Content lists the project's files, less the workflow's own.
func (r *Reader) Content(ctx context.Context) ([]git.Blob, error) {
	database, inside := r.Project.Root.Rel(r.Project.DBPath)
	store, _ := r.Project.Root.Rel(string(r.Store))
	own := r.Own
	if inside {
		own = append(slices.Clone(own), filepath.ToSlash(filepath.Join(store, ManifestDir)), filepath.ToSlash(filepath.Join(store, LogDir)))
	}
	keep := func(path string) bool {
		return !strings.HasSuffix(path, files.TempSuffix) && (!inside || !strings.HasPrefix(path, database)) &&
			!slices.ContainsFunc(own, func(folder string) bool { return files.Within(path, folder) })
	}
	return r.Project.Content(ctx, keep)
}

// save stores the manifest under its digest. Two processes may do so at once.
func (in *Inputs) save(store files.Dir) error {
	path := store.Abs(ManifestDir + "/" + in.Digest)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if _, err := writer.Write(in.manifest); err != nil {
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	temp := ManifestDir + "/" + text.RandomID(12)
	if err := store.Replace(temp, packed.Bytes()); err != nil {
		return err
	}
	return os.Rename(store.Abs(temp), path)
}

// changedSince names the inputs that differ from those of an earlier digest.
// known is false if the earlier list is gone.
func (in *Inputs) changedSince(store files.Dir, digest string) (changed []string, known bool) {
	if digest == in.Digest {
		return nil, true
	}
	file, err := os.Open(store.Abs(ManifestDir + "/" + digest))
	if err != nil {
		return nil, false
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return nil, false
	}
	earlier, err := io.ReadAll(reader)
	if err != nil || text.Hash(earlier) != digest {
		return nil, false
	}
	before := entries(earlier)
	for name, identity := range entries(in.manifest) {
		if before[name] != identity {
			changed = append(changed, name)
		}
		delete(before, name)
	}
	for name := range before {
		changed = append(changed, name)
	}
	slices.Sort(changed)
	return changed, true
}

func entries(manifest []byte) map[string]string {
	parts := strings.Split(string(manifest), "\x00")
	byName := make(map[string]string, len(parts)/2)
	for i := 0; i+1 < len(parts); i += 2 {
		byName[parts[i]] = parts[i+1]
	}
	return byName
}
