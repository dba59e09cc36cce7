package tree_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/engine/tree"
)

// FuzzParse checks that any input is either refused with a code, or written back as the same JSON.
func FuzzParse(f *testing.F) {
	oldShapes, err := os.ReadFile("testdata/old-shapes.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(oldShapes)
	for _, seed := range []string{
		`{"root":null}`,
		"\uFEFF{\"root\":{\"id\":\"a\",\"title\":\"b\"}}\r\n",
		`null`,
		`{"root":[]}`,
		`{"root":{"id":"a","title":"b","children":[7]}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		nodes, err := tree.Parse("map.json", raw)
		if err != nil {
			if fault.Is(err, fault.Internal) {
				t.Fatal(err)
			}
			return
		}
		for _, node := range nodes {
			node.Keys()
		}
		var given, written any
		output := []byte(text.Indent(tree.Assemble(nodes)))
		bothDecode := text.JSON("input", raw, &given) == nil && text.JSON("output", output, &written) == nil
		if !bothDecode || !reflect.DeepEqual(given, written) {
			t.Fatalf("gave %s\ngot  %s", text.Encode(given), text.Encode(written))
		}
	})
}

func TestParseRefuses(t *testing.T) {
	for document, code := range map[string]string{
		`[]`:                                "INVALID_JSON",
		`{"v":1}`:                           "INVALID_MAP",
		`{"v":2,"root":null}`:               "INVALID_MAP",
		`{"root":{"id":"$","title":"x"}}`:   "INVALID_MAP",
		`{"root":{"id":"a b","title":"x"}}`: "INVALID_MAP",
		`{"root":{"id":"a"}}`:               "INVALID_MAP",
		`{"root":{"id":"a","title":"x","children":{}}}`:                     "INVALID_MAP",
		`{"root":{"id":"a","title":"x","_inbox":[{"id":"a","title":"y"}]}}`: "DUPLICATE_ID",
		`{"flows":[{"from":"a","to":"b"}],"root":{"id":"a","title":"x"}}`:   "INVALID_REFERENCE",
		`{"root":null,"x":` + strings.Repeat("[", 20_000):                   "INVALID_JSON",
	} {
		if _, err := tree.Parse("map.json", []byte(document)); !fault.Is(err, code) {
			t.Errorf("%.80s: got %v, want %s", document, err, code)
		}
	}
}
