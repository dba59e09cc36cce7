//go:build unix

package evidence

import "golang.org/x/sys/unix"

// stamp differs after any write or rename, even one that puts the modification time back.
type stamp struct {
	changed unix.Timespec
	inode   uint64
}

func stampOf(path string) stamp {
	var info unix.Stat_t
	if unix.Lstat(path, &info) != nil {
		return stamp{}
	}
	return stamp{info.Ctim, info.Ino}
}
