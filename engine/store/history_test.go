package store

import (
	"slices"
	"strings"
	"testing"
)

func TestHistoryByKind(t *testing.T) {
	db, _ := scratchDB(t)
	kinds := strings.Fields("map.update map mapped.x map.task.assign map-x map.create map.update task.edit")
	for i, kind := range kinds {
		entry := Entry{Kind: kind, Subject: []string{"odd", "even"}[i%2]}
		succeed(t, db.Write(t.Context(), func(tx *Tx) error { return tx.Log(entry) }))
	}
	for filter, want := range map[Filter][]int64{
		{Kind: "map", Limit: 9}:                  {1, 2, 4, 6, 7},
		{Kind: "map", Limit: 2}:                  {6, 7},
		{Kind: "map", Limit: 2, Before: 6}:       {2, 4},
		{Kind: "map", Limit: 9, Subject: "even"}: {2, 4, 6},
		{Kind: "map.task", Limit: 9}:             {4},
		{Kind: "map.update", Limit: 9}:           {1, 7},
		{Kind: "ma", Limit: 9}:                   nil,
		{Limit: 2}:                               {7, 8},
	} {
		events, err := db.History(t.Context(), filter)
		var got []int64
		for _, event := range events {
			got = append(got, event.Seq)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, %v; want %v", filter, got, err, want)
		}
	}
}
