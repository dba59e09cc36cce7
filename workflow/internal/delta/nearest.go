package delta

import (
	"strings"
	"unicode/utf8"

	"comet/engine/text"
)

// maxComparisons keeps a delta full of wrong names from taking quadratic time.
const maxComparisons = 5000

// nearest returns the current name that a mistaken one most likely means, or "" if none is close.
func (d *draft) nearest(name string) (meant string) {
	const comparedBytes = 120
	wanted := fold(text.Clip(name, comparedBytes))
	least := utf8.RuneCountInString(wanted)/2 + 1
	for _, s := range d.slots {
		if d.comparisons++; d.comparisons > maxComparisons {
			break
		}
		known := fold(text.Clip(s.name, comparedBytes))
		distance := text.Distance(wanted, known)
		isPart := strings.HasSuffix(known, ": "+wanted) || strings.HasPrefix(known, wanted+":") // of "REQ-7: Export"
		hasRemark := strings.HasPrefix(wanted, known+" (")
		if isPart || hasRemark {
			distance = 0
		}
		if distance < least && !s.removed {
			meant, least = s.name, distance
		}
	}
	return meant
}
