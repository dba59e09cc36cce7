package maps

import (
	"fmt"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// How many operations a request may have. A person's import is one request, so that it takes effect whole.
const (
	maxOperations      = 2000
	maxHumanOperations = 50_000
)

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

// operationType is one kind of Operation. run returns the ID of what it wrote.
type operationType struct {
	name string
	by   authority
	run  func(*Map, Operation) (string, error)
}

func operationTypes() []operationType {
	return []operationType{
		{"initialize", anyone, (*Map).initialize},
		{"create", anyone, (*Map).create},
		{"update", anyone, (*Map).update},
		{"move", anyone, (*Map).move},
		{"attach-bug", anyone, (*Map).attachBug},
		{"update-bug", anyone, (*Map).updateBug},
		{"delete", humanOrCoordinator, (*Map).delete},
		{"document", humanOnly, (*Map).editDocument},
		{"relation", humanOnly, (*Map).editRelation},
		{"delete-work-item", humanOnly, (*Map).deleteWork},
	}
}

// receiptScope keeps different callers' operation IDs apart.
func (m *Map) receiptScope() string { return m.Caller.Kind + ":" + m.Caller.LineageID() }

// Apply runs a request. An identical retry returns the first result.
func (m *Map) Apply(request Request) (*Result, error) {
	if err := store.CheckOperationID(request.OperationID); err != nil {
		return nil, err
	}
	most := maxOperations
	if m.Caller.Human() {
		most = maxHumanOperations
	}
	if n := len(request.Operations); n == 0 || n > most {
		return nil, fault.New("INVALID_OPERATIONS", "a request has from 1 to %d operations, not %d", most, n).
			Hint("Split it into several requests.")
	}
	return m.once(request.OperationID, request, func() (*Result, error) {
		return m.runOn(request.BaseVersion, request.OperationID, request.Operations)
	})
}

// once runs do, unless the caller has sent this request before: then it returns the first result.
func (m *Map) once(operationID string, request any, do func() (*Result, error)) (*Result, error) {
	result, duplicate, err := store.Once(m.tx, m.receiptScope(), operationID, request, do)
	if err != nil {
		return nil, err
	}
	result.Duplicate = duplicate
	return result, nil
}

// runOn is Run, provided that the caller may edit the map now, and has read its present version.
func (m *Map) runOn(version, operationID string, operations []Operation) (*Result, error) {
	if err := m.EditableNow(); err != nil {
		return nil, err
	}
	if err := m.requireVersion(version); err != nil {
		return nil, err
	}
	return m.Run(operationID, operations...)
}

func (m *Map) requireVersion(version string) error {
	if version == m.Name {
		return nil
	}
	type details struct {
		CurrentVersion string `json:"currentVersion"`
	}
	return fault.New("VERSION_CONFLICT", "the map is not at the version %q", text.Clip(version, 80)).
		With(details{CurrentVersion: m.Name}).
		Hint("Keep your draft, run `comet map read` for the nodes in it, reconcile, " +
			"and resubmit with a new operationId.")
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
		ids = append(ids, id)
		if !slices.Contains(actions, operation.Type) {
			actions = append(actions, operation.Type)
		}
	}
	if err := m.settleReferences(); err != nil {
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
	types := operationTypes()
	i := slices.IndexFunc(types, func(t operationType) bool { return t.name == operation.Type })
	if i < 0 {
		return "", unknownOperation(operation.Type)
	}
	if err := m.authorize(types[i].by, "use the operation "+operation.Type); err != nil {
		return "", err
	}
	return types[i].run(m, operation)
}

func unknownOperation(name string) error {
	var names []string
	for _, t := range operationTypes() {
		names = append(names, t.name)
	}
	return fault.New("INVALID_OPERATION", "there is no operation type %q", text.Clip(name, 40)).
		Hint("Use one of: %s.", strings.Join(names, ", "))
}

// authority is who may use an operation, or write a field.
type authority int

const (
	anyone authority = iota
	humanOrCoordinator
	humanOnly
)

func (m *Map) authorize(needed authority, what string) error {
	if needed == anyone || needed == humanOrCoordinator && m.coordinating {
		return nil
	}
	return m.Caller.RequireHuman(what)
}
