package cli

import (
	"cmp"
	"strconv"

	"comet/engine/dispatch"
	"comet/engine/maps"
	"comet/engine/store"
)

// onAssignment is onMap for an operation on one assignment.
func onAssignment(c *call, operation func(*maps.Service) (*dispatch.View, error)) (*reply, error) {
	c.speakPlainlyOutsideHosts()
	result, err := onMap(c, operation)
	return withText(result, describeAssignment), err
}

// onReport is onRequest for an operation on one assignment.
func onReport[R any](c *call, name string, operation func(*maps.Service, R) (*dispatch.View, error)) (*reply, error) {
	c.speakPlainlyOutsideHosts()
	result, err := onRequest(c, name, operation)
	return withText(result, describeAssignment), err
}

type assignmentListCmd struct{}

type assignmentList struct {
	Assignments []*dispatch.View `json:"tasks"`
}

func (*assignmentListCmd) run(c *call) (*reply, error) {
	c.speakPlainlyOutsideHosts()
	result, err := onMap(c, func(s *maps.Service) (assignmentList, error) {
		assignments, err := store.View(c.ctx, s.DB, func(tx *store.Tx) ([]*dispatch.View, error) {
			views, err := dispatch.List(tx, s.Caller)
			if err != nil {
				return nil, err
			}
			return views, dispatch.LocateAttachments(tx, s.Project, views...)
		})
		return assignmentList{assignments}, err
	})
	return withText(result, describeAssignments), err
}

type assignCmd struct {
	To          string `required:"" placeholder:"ID" help:"The Session that is to do it; see v_sessions, and for other clones comet sync --status."`
	Bug         string `xor:"item" required:"" placeholder:"ID" help:"A bug of Main."`
	Todo        string `xor:"item" required:"" placeholder:"ID" help:"A TODO of Main."`
	Mode        string `enum:"session,reviewed" default:"session" help:"session, or reviewed for a plan and a Tester."`
	Brief       string `placeholder:"TEXT" help:"What the Executor should know."`
	OperationID string `required:"" placeholder:"ID" help:"A unique ID, kept for retries."`
}

func (cmd *assignCmd) run(c *call) (*reply, error) {
	assignment := dispatch.Assignment{
		OperationID: cmd.OperationID,
		SessionID:   cmd.To,
		BugID:       cmd.Bug,
		TodoID:      cmd.Todo,
		Mode:        cmd.Mode,
		Brief:       cmd.Brief,
	}
	return onAssignment(c, func(s *maps.Service) (*dispatch.View, error) {
		return dispatch.Assign(c.ctx, s, assignment)
	})
}

// assigned is the argument of a command about one assignment.
type assigned struct {
	ID string `arg:"" name:"task" help:"The assignment's ID."`
}

type assignmentStartCmd struct{ assigned }

func (cmd *assignmentStartCmd) run(c *call) (*reply, error) {
	return onAssignment(c, func(s *maps.Service) (*dispatch.View, error) { return dispatch.Start(c.ctx, s, cmd.ID) })
}

type assignmentFinishCmd struct {
	assigned
	Summary string `required:"" placeholder:"TEXT" help:"The result, how it was checked, and what is worth remembering."`
	Outcome string `enum:"success,failed,cancelled" default:"success" help:"success, failed or cancelled."`
}

func (cmd *assignmentFinishCmd) run(c *call) (*reply, error) {
	return onAssignment(c, func(s *maps.Service) (*dispatch.View, error) {
		return dispatch.Finish(c.ctx, s, cmd.ID, cmd.Outcome, cmd.Summary)
	})
}

type assignmentPlanCmd struct {
	assigned
	Path []string `placeholder:"PATH" sep:"none" help:"A file or folder that you will write."`
	Step []string `placeholder:"TEXT" sep:"none" help:"A step, in order."`
	flagsOrJSON
}

func (cmd *assignmentPlanCmd) run(c *call) (*reply, error) {
	source := cmd.source(cmd.Path != nil || cmd.Step != nil)
	return onReport(c, source, func(s *maps.Service, plan dispatch.PlanRequest) (*dispatch.View, error) {
		plan.Content.Paths = append(plan.Content.Paths, cmd.Path...)
		for _, step := range cmd.Step {
			plan.Content.Steps = append(plan.Content.Steps, step)
		}
		return dispatch.SubmitPlan(c.ctx, s, cmd.ID, plan)
	})
}

type assignmentHandoffCmd struct {
	assigned
	Summary string   `placeholder:"TEXT" help:"The result, and what is worth remembering."`
	Check   []string `placeholder:"TEXT" sep:"none" help:"Something for the Tester to check. They are numbered from 1."`
	flagsOrJSON
}

func (cmd *assignmentHandoffCmd) run(c *call) (*reply, error) {
	source := cmd.source(cmd.Summary != "" || cmd.Check != nil)
	return onReport(c, source, func(s *maps.Service, handoff dispatch.Handoff) (*dispatch.View, error) {
		handoff.Summary = cmp.Or(cmd.Summary, handoff.Summary)
		for _, description := range cmd.Check {
			id := strconv.Itoa(len(handoff.CITodo.Items) + 1)
			handoff.CITodo.Items = append(handoff.CITodo.Items, dispatch.Check{ID: id, Description: description})
		}
		return dispatch.HandOff(c.ctx, s, cmd.ID, handoff)
	})
}

type assignmentTestCmd struct{ assigned }

func (cmd *assignmentTestCmd) run(c *call) (*reply, error) {
	return onAssignment(c, func(s *maps.Service) (*dispatch.View, error) { return dispatch.Test(c.ctx, s, cmd.ID) })
}

type assignmentVerdictCmd struct {
	assigned
	jsonInput
}

func (cmd *assignmentVerdictCmd) run(c *call) (*reply, error) {
	return onReport(c, cmd.Input, func(s *maps.Service, verdict dispatch.Verdict) (*dispatch.View, error) {
		return dispatch.Judge(c.ctx, s, cmd.ID, verdict)
	})
}

type assignmentWakeCmd struct{ assigned }

func (cmd *assignmentWakeCmd) run(c *call) (*reply, error) {
	return onAssignment(c, func(s *maps.Service) (*dispatch.View, error) { return dispatch.Wake(c.ctx, s, cmd.ID) })
}

type assignmentControlCmd struct {
	assigned
	Reason string `placeholder:"TEXT" help:"Why, for whoever acts next."`

	event string
}

func (cmd *assignmentControlCmd) run(c *call) (*reply, error) {
	return onAssignment(c, func(s *maps.Service) (*dispatch.View, error) {
		return dispatch.Control(c.ctx, s, cmd.ID, cmd.event, cmd.Reason)
	})
}
