package cli

import (
	"net/http"
	"strings"

	"comet/engine/fault"
	"comet/engine/plans"
	"comet/workflow"
)

// shaped is a command that takes JSON. Its help shows the shape, and so does its refusal of a request.
type shaped interface{ shape() string }

func (*planStartCmd) shape() string { return plans.Example }

func (*checkpointCmd) shape() string { return workflow.CheckpointShape }

func (*deliveryCmd) shape() string {
	return `{"action":"pr","targetBranch":"BRANCH","remote":"origin"}`
}

func (*splitSignalCmd) shape() string { return `{"items":["ONE INTENTION","ANOTHER"]}` }

func (*archiveSessionCmd) shape() string {
	return `{"verification":"COMMAND AND RESULT","assessment":{"decision":"reuse","reason":"WHY"},` +
		`"assignments":[{"nodeId":"NODE","reason":"WHY","files":["FILE"]}]}`
}

func (*mapReconcileCmd) shape() string { return `{"summary":"WHAT WAS DONE","files":["FILE"]}` }

func (*mapApplyCmd) shape() string {
	return `{"operationId":"UNIQUE","baseVersion":"VERSION",` +
		`"operations":[{"type":"update","id":"NODE","fields":{"purpose":"TEXT"}}]}`
}

func (*coordinatorCmd) shape() string {
	return `{"operationId":"UNIQUE","name":"edit_map","input":{"mainVersion":"VERSION",` +
		`"actions":[{"op":"create","parentId":"T0","title":"TITLE","owns":["FOLDER/"]}]}}`
}

func (*assignmentPlanCmd) shape() string { return `{"content":{"paths":["src/"],"steps":["STEP"]}}` }

func (*assignmentHandoffCmd) shape() string {
	return `{"summary":"RESULT","ciTodo":{"items":[{"id":"1","description":"WHAT TO CHECK"}]}}`
}

func (*assignmentVerdictCmd) shape() string {
	return `{"verdict":"passed","summary":"TEXT","checks":[{"id":"1","status":"passed","evidence":"COMMAND AND RESULT"}]}`
}

// withShape adds a command's shape to its refusal of a malformed request.
func withShape(r runner, err error) error {
	command, takesJSON := r.(shaped)
	if err == nil || !takesJSON {
		return err
	}
	refusal := *fault.From(err)
	isMalformed := fault.HTTPStatus(refusal.Code) == http.StatusBadRequest &&
		refusal.Code != fault.Usage && refusal.Code != "SESSION_REQUIRED"
	if !isMalformed || strings.Contains(refusal.Hint, command.shape()) {
		return err
	}
	refusal.Hint += " The JSON looks like " + command.shape() + "."
	return &refusal
}
