package maps

import (
	"cmp"
	"fmt"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

const maxOperations = 2000

// Request is a versioned write: all its operations take effect, or none.
type Request struct {
	OperationID string      `json:"operationId"`
	BaseVersion string      `json:"baseVersion"`
	Operations  []Operation `json:"operations"`
}

// Operation is one edit. Which fields it uses depends on Type.
type Operation struct {
	Type     string      `json:"type"`
	ID       string      `json:"id,omitempty"`
	ParentID string      `json:"parentId,omitempty"`
	Order    *int        `json:"order,omitempty"`
	Node     tree.Object `json:"node,omitempty"`
	Fields   tree.Object `json:"fields,omitempty"`
	Bug      tree.Object `json:"bug,omitempty"`
	Project  string      `json:"project,omitempty"`
	Action   string      `json:"action,omitempty"`
	Kind     string      `json:"kind,omitempty"`
	ItemID   string      `json:"itemId,omitempty"`
	NodeID   string      `json:"nodeId,omitempty"`
}

// operationType says who may use an operation. run returns the ID of what it wrote.
type operationType struct {
	name      string
	humanOnly bool
	run       func(*Map, Operation) (string, error)
}

func operationTypes() []operationType {
	return []operationType{
		{"initialize", false, (*Map).initialize},
		{"create", false, (*Map).create},
		{"update", false, (*Map).update},
		{"move", false, (*Map).move},
		{"attach-bug", false, (*Map).attachBug},
		{"update-bug", false, (*Map).updateBug},
		{"delete", true, (*Map).delete},
		{"document", true, (*Map).editDocument},
		{"relation", true, (*Map).editRelation},
		{"delete-work-item", true, (*Map).deleteWork},
	}
}

// receiptScope keeps different callers' operation IDs apart.
func (m *Map) receiptScope() string { return m.Caller.Kind + ":" + m.Caller.Seat }

// Apply runs a request. An identical retry returns the first result.
func (m *Map) Apply(request Request) (*Result, error) {
	if err := store.CheckOperationID(request.OperationID); err != nil {
		return nil, err
	}
	if n := len(request.Operations); n == 0 || n > maxOperations {
		return nil, fault.New("INVALID_OPERATIONS", "a request has from 1 to %d operations, not %d", maxOperations, n).Hint("Split it into several requests.")
	}
	result, duplicate, err := store.Once(m.tx, m.receiptScope(), request.OperationID, request, func() (*Result, error) {
		if err := cmp.Or(m.Editable(), m.RequireNoDraft(), m.requireVersion(request.BaseVersion)); err != nil {
			return nil, err
		}
		return m.Run(request.OperationID, request.Operations...)
	})
	if err != nil {
		return nil, err
	}
	result.Duplicate = duplicate
	return result, nil
}

func (m *Map) requireVersion(version string) error {
	if version == m.Name {
		return nil
	}
	return fault.New("VERSION_CONFLICT", "the map is not at the version %q", text.Clip(version, 80)).With(struct {
		CurrentVersion string `json:"currentVersion"`
	}{m.Name}).Hint("Keep your draft, run `comet map read` for the nodes in it, reconcile, and resubmit with a new operationId.")
}

// Run stages operations with the caller's authority and commits them, together with anything already staged.
func (m *Map) Run(operationID string, operations ...Operation) (*Result, error) {
	if m.Overlay() && m.Caller.Human() { // a flow that following Main left dangling is not this request's fault
		if err := m.PruneFlows(); err != nil {
			return nil, err
		}
	}
	ids, actions := []string{}, []string{}
	for i, operation := range operations {
		id, err := m.Stage(operation)
		if err != nil {
			if refused := fault.From(err); len(operations) > 1 && refused.Code != fault.Internal {
				refused.Message = fmt.Sprintf("operation %d: %s", i+1, refused.Message)
			}
			return nil, err
		}
		if ids = append(ids, id); !slices.Contains(actions, operation.Type) {
			actions = append(actions, operation.Type)
		}
	}
	if err := m.checkReferences(); err != nil {
		return nil, err
	}
	result, err := m.Commit(operationID, actions...)
	if err != nil {
		return nil, err
	}
	result.ResultIDs = ids
	return result, nil
}

// Stage runs one operation with the caller's authority, and returns the ID of what it wrote.
func (m *Map) Stage(operation Operation) (string, error) {
	var names []string
	for _, t := range operationTypes() {
		if names = append(names, t.name); t.name != operation.Type {
			continue
		}
		if t.humanOnly && !m.Caller.Human() && (!m.coordinating || t.name != "delete") {
			return "", m.Caller.RequireHuman("use the operation " + t.name)
		}
		return t.run(m, operation)
	}
	return "", fault.New("INVALID_OPERATION", "there is no operation type %q", text.Clip(operation.Type, 40)).Hint("Use one of: %s.", text.Some(names, len(names)))
}
