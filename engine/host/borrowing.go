package host

import (
	"bytes"
	"encoding/json"
)

// Borrowing says whose hooks a host runs beside its own.
type Borrowing struct {
	// From names the other host.
	From string
	// Mark is a field that the borrower's payloads have, and the other's lack.
	Mark string
}

// Borrower returns the host that sent input to one of d's hooks, if that was not d itself.
func (d Description) Borrower(input []byte) (Description, bool) {
	for _, other := range All() {
		if other.Borrows != nil && other.Borrows.From == d.Name && hasField(input, other.Borrows.Mark) {
			return other, true
		}
	}
	return Description{}, false
}

func hasField(object []byte, name string) bool {
	// Most payloads are spared a second decoding.
	if !bytes.Contains(object, []byte(`"`+name+`"`)) {
		return false
	}
	var fields map[string]any
	if json.Unmarshal(object, &fields) != nil {
		return false
	}
	return fields[name] != nil && fields[name] != ""
}
