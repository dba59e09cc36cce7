package signals

import (
	"cmp"
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Recorded is the bug or TODO that a record command wrote.
type Recorded struct {
	ID        string   `json:"id"`
	NodeID    text.Opt `json:"nodeId"`
	Status    string   `json:"status"`
	Signal    text.Opt `json:"signal"`
	Version   string   `json:"version"`
	Duplicate bool     `json:"duplicate,omitempty"`
}

// Todo is the input of RecordTodo. Signal may be "".
type Todo struct{ Signal, Node, Title, Description string }

// BadCase is the input of RecordBadCase. Only Title and Phenomenon are required.
type BadCase struct {
	Signal, Node, Title, Phenomenon, Trigger, Cause, Guard, Status string
	Keys                                                           []string
}

func requireText(values ...string) error {
	for _, value := range values {
		if strings.TrimSpace(value) == "" || len(value) > 20_000 {
			return fault.New("INVALID_ARGUMENT", "a required text is blank, or longer than 20000 bytes").
				Hint("Say it in a sentence or a few.")
		}
	}
	return nil
}

// writeItem adds a bug or TODO to the map. Its key is the same for each retry.
type writeItem func(key string) (*Recorded, error)

// record writes one item and resolves its signal, once: a retry returns the first result.
func record(m *maps.Map, kind, signalID string, input any, write writeItem) (*Recorded, error) {
	if err := m.Editable(); err != nil {
		return nil, err
	}
	var signal *Signal
	key := text.Hash(m.Lineage().ID + "\x00" + text.Encode(input))
	if signalID != "" {
		var err error
		if signal, err = find(m.Tx(), m.Caller, signalID); err != nil {
			return nil, err
		}
		if err := signal.admits(kind); err != nil {
			return nil, err
		}
		key = text.Hash(signal.SessionID + "\x00" + signal.ID)
	}
	result, duplicate, err := store.Once(m.Tx(), kind, key, input, func() (*Recorded, error) {
		if err := m.RequireNoDraft(); err != nil {
			return nil, err
		}
		result, err := write(key)
		if err != nil {
			return nil, err
		}
		result.Version, result.Signal = m.Name, text.Opt(signalID)
		if signal == nil {
			return result, nil
		}
		return result, signal.resolve(m.Tx(), m.Caller, kind, result.ID)
	})
	if fault.Is(err, "ID_REUSED") { // without a signal the key is the input's hash, and cannot be reused
		const message = "%s is already recorded as %s, with other words"
		return nil, fault.New("SIGNAL_CONFLICT", message, signal.ID, signal.ItemID).
			Hint("Edit that item with `comet map apply`, or record another without --signal.")
	}
	if err != nil {
		return nil, err
	}
	result.Duplicate = duplicate
	return result, nil
}

// RecordTodo adds a TODO of the caller's to a node.
func RecordTodo(m *maps.Map, input Todo) (*Recorded, error) {
	if err := requireText(input.Title, input.Title+input.Description); err != nil {
		return nil, err
	}
	return record(m, todo, input.Signal, input, func(key string) (*Recorded, error) {
		node, err := m.Writable(input.Node)
		if err != nil {
			return nil, err
		}
		id, now := "TD-"+key[:16], m.Tx().Timestamp()
		item := tree.Object{
			"id":             id,
			"title":          input.Title,
			"desc":           input.Description,
			"status":         "processing",
			"target_session": m.Caller.SessionID,
			"created_at":     now,
			"updated_at":     now,
		}
		if input.Signal != "" {
			item["source_signal"] = input.Signal
		}
		todos := m.Visible(node).Appending("todos", item).Fields["todos"]
		update := maps.Operation{Type: "update", ID: node.ID, Fields: tree.Object{"todos": todos}}
		_, err = m.Run("todo-"+key[:16], update)
		return &Recorded{ID: id, NodeID: text.Opt(node.ID), Status: "processing"}, err
	})
}

// withoutEmpty removes the fields that are "".
func withoutEmpty(fields tree.Object) tree.Object {
	for name, value := range fields {
		if value == "" {
			delete(fields, name)
		}
	}
	return fields
}

// RecordBadCase adds a bug of the caller's to a node, or with no node to the unassigned bugs.
func RecordBadCase(m *maps.Map, input BadCase) (*Recorded, error) {
	optional := input.Trigger + input.Cause + input.Guard
	if err := requireText(input.Title, input.Phenomenon, input.Title+optional); err != nil {
		return nil, err
	}
	return record(m, badCase, input.Signal, input, func(key string) (*Recorded, error) {
		if input.Node != "" {
			if _, err := m.Require(input.Node); err != nil {
				return nil, err
			}
		}
		bug := withoutEmpty(tree.Object{
			"id":            maps.NewBugID(),
			"title":         input.Title,
			"desc":          input.Phenomenon,
			"status":        cmp.Or(input.Status, "open"),
			"trigger":       input.Trigger,
			"cause":         input.Cause,
			"guard":         input.Guard,
			"source_signal": input.Signal,
			"created_at":    m.Tx().Timestamp(),
		})
		if len(input.Keys) > 0 {
			bug["keys"] = tree.Array(input.Keys...)
		}
		_, err := m.Run("bug-"+key[:16], maps.Operation{Type: "attach-bug", ID: input.Node, Bug: bug})
		return &Recorded{ID: bug.Text("id"), NodeID: text.Opt(input.Node), Status: bug.Text("status")}, err
	})
}

// Fix is the input of RecordFix. An empty Status keeps the bug's own.
type Fix struct{ Case, Method, Evidence, Status string }

// RecordFix notes how a bug was fixed, and what shows it.
func RecordFix(m *maps.Map, input Fix) (*Recorded, error) {
	if err := requireText(input.Method, input.Evidence); err != nil {
		return nil, err
	}
	if err := m.EditableNow(); err != nil {
		return nil, err
	}
	work, err := m.WritableWork(input.Case)
	if err != nil {
		return nil, err
	}
	if work.Kind() != "bug" {
		return nil, fault.New("INVALID_BUG", "%s is a TODO", input.Case).Hint("Give the ID of a bug.")
	}
	before := m.Name
	fields := withoutEmpty(tree.Object{"fix": input.Method, "evidence": input.Evidence, "status": input.Status})
	if err := m.Amend(work, fields); err != nil {
		return nil, err
	}
	if _, err := m.Commit("", "update-bug"); err != nil {
		return nil, err
	}
	result := &Recorded{ID: input.Case, Status: work.Item.Text("status"), Version: m.Name, Duplicate: m.Name == before}
	if work.Node.ID != tree.DocumentID {
		result.NodeID = text.Opt(work.Node.ID)
	}
	return result, nil
}
