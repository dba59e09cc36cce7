package receipt

import (
	"path"
	"slices"
	"strings"
	"time"

	"comet/workflow/internal/layout"
)

// LastArchived returns the folder that was archived last, or "". Within a day, the receipts tell.
func LastArchived(l *layout.Layout) string {
	entries, _ := l.Root.List(l.ArchiveRoot()) // an archive that cannot be listed has no last folder
	var (
		day     string
		thatDay []*Receipt
	)
	for _, entry := range slices.Backward(entries) {
		if !entry.IsDir() || layout.ArchivedName(entry.Name()) == "" || !strings.HasPrefix(entry.Name(), day) {
			continue
		}
		day = entry.Name()[:len(time.DateOnly)]
		dir := path.Join(l.ArchiveRoot(), entry.Name())
		found, _ := Read(l.Root, dir)
		if found == nil {
			found = &Receipt{Dir: dir}
		}
		thatDay = append(thatDay, found)
	}
	if thatDay == nil {
		return ""
	}
	Sort(thatDay)
	return thatDay[len(thatDay)-1].Dir
}
