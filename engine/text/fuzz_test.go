package text

import (
	"bytes"
	"testing"
	"unicode/utf8"

	"comet/engine/fault"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"\uFEFF{\"a\": [1, \"中\"]}\r\n", "\xff\xfe{\x00}\x00", "a: [1,\nb", "caf\xe9",
		"\uFEFFcaf\xe9"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		decoded, err := Decode("f", raw)
		if err == nil && !utf8.Valid(decoded) {
			t.Fatalf("%q is not UTF-8", decoded)
		}
		if rest, marked := bytes.CutPrefix(raw, []byte("\uFEFF")); err == nil && marked && !bytes.Equal(rest, decoded) {
			t.Fatalf("the text became %q", decoded)
		}
		for _, err := range []error{JSON("f", raw, new(any)), YAML("f", raw, new(any))} {
			if err != nil && (fault.Is(err, fault.Internal) || fault.From(err).Path != "f") {
				t.Fatal(err)
			}
		}
	})
}
