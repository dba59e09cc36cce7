package layout

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// repeatMark numbers the later archives of one name and day. No change's name holds it.
const repeatMark = "--"

// ArchivedName returns the change's name in a folder name such as 2026-01-31-name or 2026-01-31-name--2, or "".
func ArchivedName(folder string) string {
	folder = withoutRepeat(folder)
	n := len(time.DateOnly)
	if len(folder) < n+2 || folder[n] != '-' {
		return ""
	}
	if _, err := time.Parse(time.DateOnly, folder[:n]); err != nil {
		return ""
	}
	return folder[n+1:]
}

func withoutRepeat(folder string) string {
	first, number, _ := strings.Cut(folder, repeatMark)
	if _, err := strconv.ParseUint(number, 10, 16); err != nil {
		return folder
	}
	return first
}

// ArchiveFolder names the folder of a change that is the nth of its name to be archived on a day.
// A name that starts with a date keeps that one, as it does in OpenSpec.
func ArchiveFolder(name string, day time.Time, nth int) string {
	if ArchivedName(name) == "" {
		name = day.Format(time.DateOnly) + "-" + name
	}
	if nth == 1 {
		return name
	}
	return name + repeatMark + strconv.Itoa(nth)
}

// ArchivedDirs returns the archive's folders for a name, newest first.
func (l *Layout) ArchivedDirs(name string) (dirs []string) {
	entries, _ := l.Root.List(l.ArchiveRoot())
	isDated := ArchivedName(name) != ""
	for _, entry := range slices.Backward(entries) {
		if ArchivedName(entry.Name()) == name || isDated && withoutRepeat(entry.Name()) == name {
			dirs = append(dirs, path.Join(l.ArchiveRoot(), entry.Name()))
		}
	}
	return dirs
}
