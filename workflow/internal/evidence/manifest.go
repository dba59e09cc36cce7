package evidence

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/text"
	"comet/workflow/internal/fingerprints"
)

// ManifestDir lies beside the database. It keeps the list behind each digest, so
// that stale evidence can name what changed.
const ManifestDir = "inputs"

// Manifest lists things with the identity of their content.
type Manifest struct {
	Digest string
	list   []byte // NUL-separated pairs of a name and an identity
}

// NewManifest lists the blobs in the order given.
func NewManifest(groups ...[]git.Blob) Manifest {
	list := make([]byte, 0, 100*len(groups[0]))
	for _, blobs := range groups {
		for _, blob := range blobs {
			list = append(list, blob.Path...)
			list = append(list, 0)
			list = append(list, blob.Mode...)
			list = append(list, blob.ID...)
			list = append(list, 0)
		}
	}
	return Manifest{Digest: text.Hash(list), list: list}
}

// Save stores the manifest under its digest. Two processes may do so at once.
func (m Manifest) Save(store files.Dir) error {
	path := store.Abs(ManifestDir + "/" + m.Digest)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if _, err := writer.Write(m.list); err != nil {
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

// LoadManifest returns a saved manifest, and whether it is still there.
func LoadManifest(store files.Dir, digest string) (Manifest, bool) {
	file, err := os.Open(store.Abs(ManifestDir + "/" + digest))
	if err != nil {
		return Manifest{}, false
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return Manifest{}, false
	}
	list, err := io.ReadAll(reader)
	return Manifest{Digest: digest, list: list}, err == nil && text.Hash(list) == digest
}

// ChangedSince names what differs from the manifest with an earlier digest. known is false if that is gone.
func (m Manifest) ChangedSince(store files.Dir, digest string) (changed []string, known bool) {
	if digest == m.Digest {
		return nil, true
	}
	earlier, known := LoadManifest(store, digest)
	if !known {
		return nil, false
	}
	return m.Entries().Differences(earlier.Entries()), true
}

// Entries maps each name to its identity, which for a file is its mode and its ID.
func (m Manifest) Entries() fingerprints.Fingerprint {
	parts := strings.Split(string(m.list), "\x00")
	byName := make(fingerprints.Fingerprint, len(parts)/2)
	for i := 0; i+1 < len(parts); i += 2 {
		byName[parts[i]] = parts[i+1]
	}
	return byName
}
