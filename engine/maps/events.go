package maps

import (
	"reflect"
	"slices"

	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// maxNamed bounds the node IDs in one event.
const maxNamed = 2000

// eventData is what the journal keeps of a commit. It holds no content, which stays in the versions.
type eventData struct {
	OperationID string   `json:"operationId,omitempty"`
	FromVersion string   `json:"fromVersion"`
	Version     string   `json:"version"`
	Actions     []string `json:"actions"`
	NodeIDs     []string `json:"nodeIds"`
	Fields      []string `json:"fields"`
	Truncated   bool     `json:"truncated,omitempty"`
	// From is the overlay that a commit to Main came out of.
	From string `json:"from,omitempty"`
	// Audience, for a commit of nothing but work items, is the Sessions that can see them.
	Audience []string `json:"audience,omitzero"`
}

func (e *eventData) describe(edits []edit) {
	onlyWork := true
	audience := []string{}
	for _, edit := range edits {
		if len(e.NodeIDs) < maxNamed {
			e.NodeIDs = append(e.NodeIDs, edit.id)
		} else {
			e.Truncated = true
		}
		fields := tree.ChangedFields(edit.before, edit.after)
		onlyWork = onlyWork && fields != nil
		for _, field := range fields {
			if !slices.Contains(e.Fields, field) {
				e.Fields = append(e.Fields, field)
			}
			onlyWork = onlyWork && slices.Contains(tree.WorkLists(), field)
			if onlyWork {
				audience = append(audience, assigneesOfChanged(edit.before, edit.after, field)...)
				audience = append(audience, assigneesOfChanged(edit.after, edit.before, field)...)
			}
		}
	}
	if onlyWork {
		e.Audience = distinct(audience)
	}
}

// assigneesOfChanged returns the Sessions of those of a node's work items that the other version lacks, or has changed.
func assigneesOfChanged(node, other *tree.Node, list string) (ids []string) {
	others := itemsByID(other, list)
	for _, item := range node.Fields.Objects(list) {
		if !reflect.DeepEqual(item, others[tree.ItemID(item)]) {
			ids = append(ids, tree.Assignees(item)...)
		}
	}
	return ids
}

// subject is what the journal files a map's events under.
func subject(mapID string) string { return "map:" + mapID }

func (e eventData) log(tx *store.Tx, actor store.Actor, mapID, summary string) error {
	e.NodeIDs, e.Fields = text.List(e.NodeIDs), text.List(e.Fields)
	kind := "map." + e.Actions[0]
	return tx.Log(store.Entry{Actor: actor, Kind: kind, Subject: subject(mapID), Summary: summary, Data: e})
}

// Announce journals something that concerns a lineage without changing its map,
// such as a new grant, so that it reaches that Session's inbox.
func Announce(tx *store.Tx, actor store.Actor, lineageID, action, summary string, nodeIDs ...string) error {
	event := eventData{Actions: []string{action}, NodeIDs: nodeIDs[:min(len(nodeIDs), maxNamed)]}
	return event.log(tx, actor, lineageID, summary)
}
