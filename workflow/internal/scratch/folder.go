// Package scratch makes the temporary folders in which tests run on the base, and clears those that a kill has left.
package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/text"
)

// ledgerDir lies beside the database. It has a lock for each scratch folder, and a note of where that is.
const ledgerDir = "scratch"

const (
	namePrefix = "comet-scratch-"
	maxSlots   = 64
)

// Folder is a temporary folder. It lies outside the repository, where no tool finds the real tree by looking upwards.
type Folder struct {
	Path string
	slot slot
}

// slot is the right to one folder. Its path stays the same from run to run, so that build caches know it.
type slot struct {
	name string
	lock *flock.Flock
}

func (s slot) note() string { return s.name + ".path" }

// cache outlives the slot's folders, until Clear.
func (s slot) cache() string { return s.name + ".cache" }

func takeSlot(store files.Dir, n int) (slot, bool) {
	name := store.Abs(fmt.Sprintf("%s/%d", ledgerDir, n))
	s := slot{name, flock.New(name + ".lock")}
	taken, _ := s.lock.TryLock()
	return s, taken
}

// NewFolder makes an empty folder. The note comes first, so that no kill leaves one that Clear does not find.
func NewFolder(store files.Dir) (*Folder, error) {
	if err := os.MkdirAll(store.Abs(ledgerDir), 0o700); err != nil {
		return nil, err
	}
	for n := range maxSlots {
		s, taken := takeSlot(store, n)
		if !taken {
			continue
		}
		name := fmt.Sprintf("%s%s-%d", namePrefix, text.Hash(string(store))[:12], n)
		path := filepath.Join(project.Resolve(os.TempDir()), name)
		err := s.open(path)
		if err == nil {
			return &Folder{path, s}, nil
		}
		_ = s.lock.Close()
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%d scratch folders are in use", maxSlots)
}

func (s slot) open(path string) error {
	if _, err := s.vacate(); err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return fs.ErrExist // it is not ours to remove
	}
	if err := os.WriteFile(s.note(), []byte(path), 0o600); err != nil {
		return err
	}
	return os.Mkdir(path, 0o700)
}

// left returns the folder that the slot's note names, or "".
func (s slot) left() string {
	noted, _ := os.ReadFile(s.note())
	if path := string(noted); strings.HasPrefix(filepath.Base(path), namePrefix) {
		return path
	}
	return ""
}

// vacate removes the slot's folder, and reports whether it had one.
func (s slot) vacate() (bool, error) {
	path := s.left()
	if path == "" {
		return false, nil
	}
	if err := removeAll(path); err != nil {
		return true, err
	}
	return true, os.Remove(s.note())
}

// removeAll also removes what a test has made read-only. It follows no link.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

// Remove deletes the folder. What it cannot delete is left to Clear.
func (f *Folder) Remove() {
	_, _ = f.slot.vacate()
	_ = f.slot.lock.Close()
}

// Clear removes the folders that no living process holds, and the build caches, and counts the folders.
func Clear(store files.Dir, dryRun bool) (cleared int, err error) {
	for n := range maxSlots {
		if !store.Exists(fmt.Sprintf("%s/%d.lock", ledgerDir, n)) {
			continue
		}
		s, taken := takeSlot(store, n)
		if !taken {
			continue
		}
		if s.left() != "" {
			cleared++
		}
		if !dryRun {
			_, failure := s.vacate()
			err = errors.Join(err, failure, removeAll(s.cache()))
		}
		_ = s.lock.Close()
	}
	return cleared, err
}
