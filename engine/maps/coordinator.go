package maps

import (
	"cmp"
	"context"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// ToolCall is a Coordinator's request. The only tool is edit_map.
type ToolCall struct {
	OperationID string `json:"operationId"`
	Name        string `json:"name"`
	Input       struct {
		MainVersion string            `json:"mainVersion"`
		Actions     []StructureAction `json:"actions"`
	} `json:"input"`
}

// StructureAction is one edit of Main's structure: create, update, move or delete.
type StructureAction struct {
	Op             string   `json:"op"`
	ID             string   `json:"id"`
	ParentID       string   `json:"parentId"`
	Order          *int     `json:"order"`
	Title          *string  `json:"title"`
	Purpose        *string  `json:"purpose"`
	Kind           *string  `json:"kind"`
	State          *string  `json:"state"`
	Owns           []string `json:"owns"`
	MemoryDocument *string  `json:"memoryDocument"`
}

func (a StructureAction) operation() (Operation, error) {
	fields := a.fields()
	op := Operation{Type: a.Op, ID: a.ID, ParentID: a.ParentID, Order: a.Order, Fields: fields}
	var givesTooMuch bool
	switch a.Op {
	case "create":
		id := cmp.Or(a.ID, "N"+text.RandomID(10))
		op.Node = tree.Object{"id": id, "kind": "module", "state": "untested"}.With(fields)
	case "update":
		givesTooMuch = a.ParentID != "" || a.Order != nil
	case "move", "delete":
		givesTooMuch = len(fields) > 0
	default:
		return op, fault.New("INVALID_OPERATION", "an action's op cannot be %q", text.Clip(a.Op, 40)).
			Hint("Use create, update, move or delete.")
	}
	if givesTooMuch {
		return op, fault.New("INVALID_OPERATION", "%s does not use all that this action gives", a.Op).
			Hint("Give an update for the fields, and a move for parentId and order.")
	}
	return op, nil
}

// fields returns the node's fields that the action gives.
func (a StructureAction) fields() tree.Object {
	texts := map[string]*string{
		"title":          a.Title,
		"purpose":        a.Purpose,
		"kind":           a.Kind,
		"state":          a.State,
		"memoryDocument": a.MemoryDocument,
	}
	fields := tree.Object{}
	for name, value := range texts {
		if value != nil {
			fields[name] = *value
		}
	}
	if a.Owns != nil {
		fields["owns"] = tree.Array(a.Owns...)
	}
	return fields
}

// RequireRole refuses an agent that does not have a role, as it is in this transaction.
func RequireRole(tx *store.Tx, caller sessions.Caller, role string) error {
	actual, err := caller.Role(tx)
	if err != nil || actual == role {
		return err
	}
	return fault.New("FORBIDDEN", "this is for a %s, and this Session's role is %s", role, actual).
		Hint("Only the user gives a role, under Sessions in `comet workbench`.")
}

// Coordinate edits Main's structure. Its gate is the Coordinator's role, Main's
// current version, and no unsaved draft. What it creates is accepted at once.
func (s *Service) Coordinate(ctx context.Context, call ToolCall) (*Result, error) {
	if n := len(call.Input.Actions); call.Name != "edit_map" || n == 0 || n > 30 {
		const input = `{"mainVersion":"VERSION","actions":[{"op":"create","parentId":"T0","title":"TITLE"}]}`
		return nil, fault.New("INVALID_OPERATIONS", "the tool is edit_map, with 1 to 30 actions").
			Hint(`Give {"operationId":"ID","name":"edit_map","input":%s}.`, input)
	}
	if err := store.CheckOperationID(call.OperationID); err != nil {
		return nil, err
	}
	return Write(ctx, s, func(own *Map) (*Result, error) {
		if err := RequireRole(own.tx, s.Caller, sessions.Coordinator); err != nil {
			return nil, err
		}
		return own.once(call.OperationID, call, func() (*Result, error) {
			return coordinate(own.tx, s.Caller.Actor, call)
		})
	})
}

func coordinate(tx *store.Tx, actor store.Actor, call ToolCall) (*Result, error) {
	main, err := OpenMain(tx, actor)
	if err != nil {
		return nil, err
	}
	main.coordinating = true
	operations := make([]Operation, len(call.Input.Actions))
	for i, action := range call.Input.Actions {
		if operations[i], err = action.operation(); err != nil {
			return nil, err
		}
	}
	return main.runOn(call.Input.MainVersion, call.OperationID, operations)
}
