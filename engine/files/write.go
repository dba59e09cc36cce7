package files

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"comet/engine/system"
)

// TempSuffix ends the name of a file that is still being written. The name is
// fixed, so the next write reuses whatever a killed process left.
const TempSuffix = ".comet-tmp"

func (d Dir) change(name, verb string, do func(*os.Root) error) error {
	_, err := inRoot(d, func(root *os.Root) (struct{}, error) { return struct{}{}, do(root) })
	return explain(name, verb, err)
}

// Replace writes a file whole or not at all, and durably. Callers hold the
// database's write lock, which keeps two writers off one temporary name.
func (d Dir) Replace(name string, data []byte) error {
	return d.change(name, "write", func(root *os.Root) error {
		name, mode := d.destination(root, name)
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		temp := name + TempSuffix
		if err := writeSynced(root, temp, data, mode); err != nil {
			_ = root.Remove(temp)
			return err
		}
		if err := root.Rename(temp, name); err != nil {
			return err
		}
		return syncFolder(root, path.Dir(name))
	})
}

// destination follows a symbolic link, so that the link survives the write, and
// returns the permissions to keep (zero for a new file).
func (d Dir) destination(root *os.Root, name string) (string, fs.FileMode) {
	info, err := root.Lstat(name)
	if err != nil {
		return name, 0
	}
	if info.Mode()&fs.ModeSymlink == 0 {
		return name, info.Mode().Perm()
	}
	target, err := system.RealPath(d.Abs(name))
	if err != nil {
		return name, 0
	}
	rel, _ := d.Rel(target) // root refuses it if it lies outside
	return d.destination(root, rel)
}

func writeSynced(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	if err := fill(file, data, mode); err != nil {
		_ = file.Close()
		return err
	}
	return file.Close()
}

func fill(file *os.File, data []byte, mode fs.FileMode) error {
	if _, err := file.Write(data); err != nil {
		return err
	}
	if mode != 0 {
		if err := file.Chmod(mode); err != nil {
			return err
		}
	}
	return file.Sync()
}

// Move renames a file or folder.
func (d Dir) Move(from, to string) error {
	return d.change(from, "move", func(root *os.Root) error {
		if err := root.MkdirAll(path.Dir(to), 0o777); err != nil {
			return err
		}
		if err := root.Rename(from, to); err != nil {
			return err
		}
		if err := syncFolder(root, path.Dir(from)); err != nil {
			return err
		}
		return syncFolder(root, path.Dir(to))
	})
}

// Remove deletes a file, and the folders that this leaves empty.
func (d Dir) Remove(name string) error {
	return d.change(name, "remove", func(root *os.Root) error {
		if err := removeIfPresent(root, name); err != nil {
			return err
		}
		folder := path.Dir(name)
		for folder != "." && root.Remove(folder) == nil {
			folder = path.Dir(folder)
		}
		if err := syncFolder(root, folder); !absent(err) {
			return err
		}
		return nil
	})
}

// Sync makes the names in the folder durable.
func (d Dir) Sync() error {
	return d.change(".", "write", func(root *os.Root) error { return syncFolder(root, ".") })
}

// Writable fails as a write to name would, without changing anything.
func (d Dir) Writable(name string) error {
	return d.change(name, "write", func(root *os.Root) error {
		for {
			if _, err := root.Stat(path.Dir(name)); !errors.Is(err, fs.ErrNotExist) {
				break
			}
			name = path.Dir(name)
		}
		probe, err := root.Create(name + TempSuffix)
		if err != nil {
			return err
		}
		return errors.Join(probe.Close(), root.Remove(name+TempSuffix))
	})
}

func removeIfPresent(root *os.Root, name string) error {
	if err := root.Remove(name); !absent(err) {
		return err
	}
	return nil
}

// syncFolder makes a rename durable.
func syncFolder(root *os.Root, name string) error {
	if !system.Current.SyncsFolders() {
		return nil
	}
	folder, err := root.Open(name)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
