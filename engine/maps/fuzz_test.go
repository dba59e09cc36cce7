package maps_test

import (
	"testing"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/text"
)

func FuzzSearch(f *testing.F) {
	f.Add(`sens "probe* NEAR(a b) -x 窑`)
	f.Add("* ^ \x00")
	f.Fuzz(func(t *testing.T, query string) {
		_, err := newWorld(t, sampleMap).human.search(query, 5)
		if err != nil && !fault.Is(err, "INVALID_ARGUMENT") {
			t.Error(err)
		}
	})
}

func FuzzOperations(f *testing.F) {
	f.Add(update("A", `"memories":[{"text":"a","also":["B"]}],"owns":["x/"]`) +
		`,{"type":"move","id":"C1","parentId":"B","order":0}`)
	f.Add(create("D", "T0") + "," + attach("D", "B1") + "," + remove("A"))
	f.Fuzz(func(t *testing.T, operations string) {
		if text.JSON("", []byte("["+operations+"]"), new([]maps.Operation)) != nil {
			return
		}
		human := newWorld(t, sampleMap).human
		before := human.export()
		if err := human.try(operations); fault.Is(err, fault.Internal) || err != nil && human.export() != before {
			t.Errorf("not a clean refusal: %v", err)
		}
	})
}
