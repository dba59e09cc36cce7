// Package shown binds a person's decision to what they were looking at.
package shown

import (
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

// Part is one thing that a person is shown.
type Part struct {
	// Name reads as a refusal names it, such as "the source".
	Name    string
	Content any
}

func (p Part) hash() string {
	const digits = 16
	return text.Hash(text.Encode(p.Content))[:digits]
}

// Parts are all that one decision covers.
type Parts []Part

// Digest has a piece for each part, so that a refusal can name the one that differs.
func (parts Parts) Digest() string {
	pieces := make([]string, len(parts))
	for i, part := range parts {
		pieces[i] = part.hash()
	}
	return strings.Join(pieces, ".")
}

// Require refuses a decision that was taken on other content. One without a digest is about the content as it is.
func (parts Parts) Require(digest, subject string) error {
	if digest == "" {
		return nil
	}
	pieces := strings.Split(digest, ".")
	var differing []string
	for i, part := range parts {
		if i >= len(pieces) || pieces[i] != part.hash() {
			differing = append(differing, part.Name)
		}
	}
	if differing == nil {
		return nil
	}
	names := strings.Join(differing, " and ")
	return fault.New("CONFIRMATION_STALE", "%s of %s changed since you looked", names, subject).
		Hint("Look again, then decide.")
}
