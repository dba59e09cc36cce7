package evidence

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"
	"sync"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// LogDir lies beside the database. It keeps each check's output.
const LogDir = "logs"

const (
	maxLog   = 16 << 20
	headSize = maxLog / 2
	tailSize = maxLog/2 - 128 // leaves room for the line that marks the cut
)

// boundedLog keeps the head and the tail of a program's output.
type boundedLog struct {
	mu    sync.Mutex
	file  *os.File
	sum   hash.Hash
	total int64
	tail  []byte
	err   error
}

func createLog(store files.Dir, name string) (*boundedLog, error) {
	path := store.Abs(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, unwritable(path, err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, unwritable(path, err)
	}
	return &boundedLog{file: file, sum: sha256.New()}, nil
}

func unwritable(path string, err error) error {
	return fault.New("FILE_UNWRITABLE", "cannot keep the check's log: %v", err).At(path, 0).
		Hint("Check the folder's permissions and the free disk space.")
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

// tee returns a writer that logs and also shows. A reader that has gone away
// must not fail the check, so errors from shown are dropped.
func (l *boundedLog) tee(shown io.Writer) io.Writer {
	return writerFunc(func(p []byte) {
		l.mu.Lock()
		defer l.mu.Unlock()
		_, _ = shown.Write(p)
		head := min(int64(len(p)), max(headSize-l.total, 0))
		l.keep(p[:head])
		l.total += int64(len(p))
		if l.tail = append(l.tail, p[head:]...); len(l.tail) > 2*tailSize {
			l.tail = l.tail[:copy(l.tail, l.tail[len(l.tail)-tailSize:])]
		}
	})
}

func (l *boundedLog) keep(p []byte) {
	if l.err == nil {
		_, l.err = io.MultiWriter(l.file, l.sum).Write(p)
	}
}

// close writes the tail and returns the log's hash.
func (l *boundedLog) close() (text.Opt, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if omitted := l.total - headSize - tailSize; omitted > 0 {
		l.keep(fmt.Appendf(nil, "\n[comet left out %d bytes]\n", omitted))
	}
	l.keep(l.tail[max(len(l.tail)-tailSize, 0):])
	if err := errors.Join(l.err, l.file.Sync(), l.file.Close()); err != nil {
		return "", unwritable(l.file.Name(), err)
	}
	return text.Opt(hex.EncodeToString(l.sum.Sum(nil))), nil
}
