package evidence

import "os"

// stamp differs after a write.
type stamp struct{ modified, size int64 }

func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}
