package mapsync

import (
	"testing"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/engine/tree"
)

func FuzzRemoteNode(f *testing.F) {
	seed := &tree.Node{ID: "N1", Fields: tree.Object{"title": "接口", "memories": []any{tree.Object{"text": "a"}}}}
	seed.ParentID = "T0"
	f.Add([]byte(text.Encode(seed)))
	f.Fuzz(func(t *testing.T, blob []byte) {
		node, err := decodeNode(pathOf("N1"), blob)
		if err != nil && !fault.Is(err, "SYNC_REMOTE_INVALID") {
			t.Fatal(err)
		} else if node == nil {
			return
		}
		again, err := decodeNode(pathOf("N1"), []byte(text.Encode(node)))
		if err != nil || text.Encode(again) != text.Encode(node) {
			t.Errorf("%s does not survive a push: %v", text.Encode(node), err)
		}
	})
}
