package cli

import (
	"comet/engine/dispatch"
	"comet/engine/maps"
	"comet/engine/store"
)

func teamCommands() []command {
	all := []command{
		define[coordinatorCmd]("map coordinator", "As the Coordinator, edit Main's structure.", "comet map coordinator --input edit.json"),
		define[taskListCmd]("map task list", "List the assignments that concern this Session, each with its next step.", "comet map task list"),
		define[taskAssignCmd]("map task assign", "As the Coordinator, give a bug or TODO to a Session. A busy one queues it.", "comet map task assign --to SESSION --bug B12 --operation-id assign-B12-1"),
		define[taskStartCmd]("map task start", "Report that you have begun an assignment.", "comet map task start TASK"),
		define[taskFinishCmd]("map task finish", "Report an assignment's result, for the user's review.", `comet map task finish TASK --summary "Saves are queued; go test passes"`),
		define[taskPlanCmd]("map task plan", "Send the plan of a reviewed assignment for approval.", "comet map task plan TASK --input -"),
		define[taskHandoffCmd]("map task handoff", "Give your clean commit to a Tester, with what to check.", "comet map task handoff TASK --input -"),
		define[taskTestCmd]("map task test", "As a Tester, take up a handoff, on its commit in your own worktree.", "comet map task test TASK"),
		define[taskVerdictCmd]("map task verdict", "As the Tester, report passed, failed or incomplete.", "comet map task verdict TASK --input -"),
		define[taskWakeCmd]("map task wake", "Try again to wake a "+wakeableHosts()+" Session, if nothing was sent.", "comet map task wake TASK"),
	}
	for _, control := range [][2]string{
		{"approve-plan", "As the Coordinator, approve an assignment's plan."},
		{"reject-plan", "As the Coordinator, send a plan back."},
		{"rework", "As the Coordinator, send failed or rejected work back."},
		{"interrupt", "Report that your work on an assignment was cut short."},
		{"resume", "As the Coordinator, ask for an interrupted assignment to go on; as its Executor, go on."},
		{"cancel", "As the Coordinator, ask for an assignment to stop; as its Executor, confirm that it has."},
		{"force-cancel", "As the Coordinator, end an assignment whose Executor does not answer."},
		{"complete", "As the Coordinator, ask for an accepted or cancelled assignment to be closed."},
		{"close", "Report that an assignment is tidied up."},
	} {
		all = append(all, command{name: "map task " + control[0], summary: control[1], example: "comet map task " + control[0] + " TASK",
			make: func() runner { return &taskControlCmd{event: control[0]} }})
	}
	for i := range all {
		all[i].bare = true
	}
	return append(all, define[syncCmd]("sync", "Share Main with other clones, through a Git remote. It is off until --remote turns it on.", "comet sync --remote origin"))
}

type coordinatorCmd struct{ jsonInput }

func (cmd *coordinatorCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, call maps.ToolCall) (*maps.Result, error) { return s.Coordinate(c.ctx, call) })
}

type taskListCmd struct{}

type assignmentList struct {
	Tasks []*dispatch.View `json:"tasks"`
}

func (*taskListCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (assignmentList, error) {
		tasks, err := store.View(c.ctx, s.DB, func(tx *store.Tx) ([]*dispatch.View, error) { return dispatch.List(tx, s.Caller) })
		return assignmentList{tasks}, err
	})
}

type taskAssignCmd struct {
	To          string `required:"" placeholder:"ID" help:"The Session that is to do it; see the view v_sessions."`
	Bug         string `xor:"item" required:"" placeholder:"ID" help:"A bug of Main."`
	Todo        string `xor:"item" required:"" placeholder:"ID" help:"A TODO of Main."`
	Mode        string `enum:"session,reviewed" default:"session" help:"session, or reviewed for a plan and a Tester."`
	Brief       string `placeholder:"TEXT" help:"What the Executor should know."`
	OperationID string `required:"" placeholder:"ID" help:"A unique ID, kept for retries."`
}

func (cmd *taskAssignCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*dispatch.View, error) {
		return dispatch.Assign(c.ctx, s, dispatch.Assignment{OperationID: cmd.OperationID, SessionID: cmd.To, BugID: cmd.Bug, TodoID: cmd.Todo, Mode: cmd.Mode, Brief: cmd.Brief})
	})
}

// assigned is the argument of a command about one assignment.
type assigned struct {
	Task string `arg:"" help:"The assignment's ID."`
}

type taskStartCmd struct{ assigned }

func (cmd *taskStartCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*dispatch.View, error) { return dispatch.Start(c.ctx, s, cmd.Task) })
}

type taskFinishCmd struct {
	assigned
	Summary string `required:"" placeholder:"TEXT" help:"The result, how it was checked, and what is worth remembering."`
	Outcome string `enum:"success,failed,cancelled" default:"success" help:"success, failed or cancelled."`
}

func (cmd *taskFinishCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*dispatch.View, error) {
		return dispatch.Finish(c.ctx, s, cmd.Task, cmd.Outcome, cmd.Summary)
	})
}

type taskPlanCmd struct {
	assigned
	jsonInput
}

func (cmd *taskPlanCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, plan dispatch.PlanRequest) (*dispatch.View, error) {
		return dispatch.SubmitPlan(c.ctx, s, cmd.Task, plan)
	})
}

type taskHandoffCmd struct {
	assigned
	jsonInput
}

func (cmd *taskHandoffCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, handoff dispatch.Handoff) (*dispatch.View, error) {
		return dispatch.HandOff(c.ctx, s, cmd.Task, handoff)
	})
}

type taskTestCmd struct{ assigned }

func (cmd *taskTestCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*dispatch.View, error) { return dispatch.Test(c.ctx, s, cmd.Task) })
}

type taskVerdictCmd struct {
	assigned
	jsonInput
}

func (cmd *taskVerdictCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, verdict dispatch.Verdict) (*dispatch.View, error) {
		return dispatch.Judge(c.ctx, s, cmd.Task, verdict)
	})
}

type taskWakeCmd struct{ assigned }

func (cmd *taskWakeCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*dispatch.View, error) { return dispatch.Wake(c.ctx, s, cmd.Task) })
}

type taskControlCmd struct {
	assigned
	Reason string `placeholder:"TEXT" help:"Why, for whoever acts next."`

	event string
}

func (cmd *taskControlCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*dispatch.View, error) {
		return dispatch.Control(c.ctx, s, cmd.Task, cmd.event, cmd.Reason)
	})
}
