// Package files reads and replaces files without ever leaving one folder.
package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"comet/engine/fault"
	"comet/engine/text"
)

// Size limits, in bytes.
const (
	MaxMap      = 256 << 20
	MaxRequest  = 16 << 20
	MaxDocument = 8 << 20
	MaxSettings = 1 << 20
)

// Dir is an absolute folder. Its methods take slash-separated relative paths
// and refuse any that leads outside, by ".." or by a symbolic link.
type Dir string

// File is a text file as it was read.
type File struct {
	Path string
	Raw  []byte
	Text []byte
}

// Edited returns the bytes to store for new text, keeping a UTF-8 byte order mark.
func (f *File) Edited(edited []byte) []byte {
	if mark := []byte("\uFEFF"); bytes.HasPrefix(f.Raw, mark) {
		return slices.Concat(mark, edited)
	}
	return edited
}

// Clean returns a user's relative path in its stored form.
func Clean(name string) (string, error) {
	cleaned := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	hasDrive := len(cleaned) > 1 && cleaned[1] == ':'
	local := !hasDrive && filepath.IsLocal(filepath.FromSlash(cleaned))
	if name == "" || !local || strings.ContainsAny(name, "\x00\r\n") {
		return "", fault.New("INVALID_PATH", "%q is not a path inside the project", name).
			Hint("Give a path relative to the project root, without `..`.")
	}
	return cleaned, nil
}

// Within reports whether name is folder or lies below it.
func Within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, folder)
	return folder == "." || ok && (rest == "" || rest[0] == '/')
}

// Abs returns the absolute form of name.
func (d Dir) Abs(name string) string { return filepath.Join(string(d), filepath.FromSlash(name)) }

// Rel returns an absolute path relative to d, if it lies inside.
func (d Dir) Rel(abs string) (string, bool) {
	rel, err := filepath.Rel(string(d), abs)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func inRoot[T any](d Dir, do func(*os.Root) (T, error)) (T, error) {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		var zero T
		return zero, err
	}
	defer root.Close()
	return do(root)
}

// Stat describes name, or returns nil if it cannot be reached.
func (d Dir) Stat(name string) fs.FileInfo {
	info, _ := inRoot(d, func(root *os.Root) (fs.FileInfo, error) { return root.Stat(name) })
	return info
}

// Exists reports whether name can be reached.
func (d Dir) Exists(name string) bool { return d.Stat(name) != nil }

// List returns a folder's entries by name. A missing folder has none.
func (d Dir) List(name string) ([]fs.DirEntry, error) {
	entries, err := inRoot(d, func(root *os.Root) ([]fs.DirEntry, error) { return fs.ReadDir(root.FS(), name) })
	if absent(err) {
		return nil, nil
	}
	return entries, explain(name, "read", err)
}

// Read returns a file's bytes, or nil if there is no such file.
func (d Dir) Read(name string, limit int64) ([]byte, error) {
	// O_NONBLOCK, so that a named pipe is refused below instead of awaited.
	file, err := inRoot(d, func(root *os.Root) (*os.File, error) {
		return root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	})
	if absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, explain(name, "read", err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, explain(name, "read", err)
	case !info.Mode().IsRegular():
		return nil, fault.New("FILE_UNREADABLE", "not a regular file").At(name, 0).
			Hint("Put a plain file at that path.")
	}
	return readUpTo(name, file, limit, info.Size())
}

// ReadAll reads a stream such as standard input, refusing more than limit bytes.
func ReadAll(name string, r io.Reader, limit int64) ([]byte, error) {
	if file, isFile := r.(fs.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return readUpTo(name, r, limit, info.Size())
		}
	}
	return readUpTo(name, r, limit, 0)
}

func readUpTo(name string, r io.Reader, limit, expected int64) ([]byte, error) {
	if expected > limit {
		return nil, tooLarge(name, limit)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	n, err := buffer.ReadFrom(io.LimitReader(r, limit+1))
	if n > limit {
		return nil, tooLarge(name, limit)
	}
	return buffer.Bytes(), explain(name, "read", err)
}

// ReadText returns a decoded file, or nil if there is no such file.
func (d Dir) ReadText(name string, limit int64) (*File, error) {
	raw, err := d.Read(name, limit)
	if raw == nil || err != nil {
		return nil, err
	}
	decoded, err := text.Decode(name, raw)
	if err != nil {
		return nil, err
	}
	return &File{Path: name, Raw: raw, Text: decoded}, nil
}

func absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func tooLarge(name string, limit int64) error {
	size, unit := limit>>10, "KiB"
	if limit >= 1<<20 {
		size, unit = limit>>20, "MiB"
	}
	return fault.New("TOO_LARGE", "larger than the limit of %d %s", size, unit).At(name, 0).Hint("Shorten or split it.")
}

func explain(name, verb string, err error) error {
	if err == nil {
		return nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	switch {
	case strings.Contains(err.Error(), "escapes from parent"): // os.Root does not export this error.
		return fault.New("INVALID_PATH", "the path leads outside the project").At(name, 0).
			Hint("Replace the symbolic link with the real file or folder.")
	case verb == "read":
		return fault.New("FILE_UNREADABLE", "cannot read: %v", err).At(name, 0).
			Hint("Check the path and its permissions.")
	}
	return fault.New("FILE_UNWRITABLE", "cannot %s: %v", verb, err).At(name, 0).
		Hint("Check the folder's permissions and the free disk space, then run the command again.")
}
