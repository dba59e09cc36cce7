package cli

import (
	"cmp"
	"fmt"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow"
)

func describeTasks(tasks []workflow.Task, claims []workflow.ClaimSummary) string {
	remarks := map[text.Opt]string{}
	for _, claim := range claims {
		remarks[text.Opt(claim.TaskID)] = " (claim: " + claim.Status + ")"
	}
	rows := make([][]string, len(tasks))
	for i, task := range tasks {
		rows[i] = []string{"  [ ]", string(cmp.Or(task.ID, "-")), task.Text + remarks[task.ID]}
		if task.Completed {
			rows[i][0] = "  [x]"
		}
	}
	return columns(rows)
}

func describeProgress(t *workflow.Tasks) string {
	plan := ""
	switch t.PlanSync {
	case "synced":
		plan = " The plan shows the same."
	case "mapping-required":
		plan = " The plan does not correspond to the tasks."
	}
	return fmt.Sprintf("%d of %s done.%s", t.Progress.Completed, text.Count(t.Progress.Total, "task"), plan)
}

type tasksCmd struct {
	orSelected
	AssignIDs bool `name:"assign-ids" help:"Give an ID to each task that has none."`
}

func (cmd *tasksCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Tasks, error) {
		return s.ListTasks(c.ctx, cmd.Name, cmd.AssignIDs)
	}, func(t *workflow.Tasks) string {
		revision := "Revision: " + cmp.Or(t.Revision, "none")
		return lines(describeProgress(t), describeTasks(t.Tasks, t.Claims), describeIssues(t.Issues), revision)
	})
}

type taskCompleteCmd struct {
	named
	ID     string `arg:"" name:"task-id" help:"The task's ID."`
	Expect string `required:"" placeholder:"REVISION" help:"The revision that you read, or its first 12 digits."`
	claimHolder
}

func (cmd *taskCompleteCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Tasks, error) {
		return s.Holding(cmd.Token).CompleteTask(c.ctx, cmd.Name, cmd.ID, cmd.Expect)
	}, func(t *workflow.Tasks) string {
		ticked := fmt.Sprintf("Ticked %s. %s", cmd.ID, describeProgress(t))
		if t.Failure == nil {
			return ticked
		}
		return lines(ticked, warnings([]fault.Issue{*t.Failure}))
	})
}

type taskCheckoffCmd struct {
	File string `arg:"" help:"A Markdown file in the project."`
	Text string `arg:"" help:"The task's whole text."`
}

func (cmd *taskCheckoffCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Task, error) { return s.CheckOff(cmd.File, cmd.Text) },
		func(task *workflow.Task) string { return fmt.Sprintf("The task on line %d is ticked.", task.Line) })
}

type syncPlanCmd struct {
	orSelected
	Steps bool `help:"The user agrees that its checkboxes without an ID are steps, and no tasks."`
}

func (cmd *syncPlanCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Tasks, error) {
		if cmd.Steps {
			return s.DeclareSteps(c.ctx, cmd.Name)
		}
		return s.SyncPlan(c.ctx, cmd.Name)
	}, describeProgress)
}

type checkpointCmd struct {
	orSelected
	Stage      string   `xor:"form" placeholder:"STAGE" help:"implementing, task-review, checkoff, done or blocked."`
	Task       []string `placeholder:"ID" help:"A task that it covers."`
	Agent      string   `placeholder:"ID" help:"The subagent that has them."`
	Evidence   []string `placeholder:"TEXT" sep:"none" help:"A commit, test result or review to add."`
	Unresolved []string `placeholder:"TEXT" sep:"none" help:"A point to keep as open."`
	Resolved   bool     `help:"Close the points that were open before."`
	Rounds     *int     `placeholder:"N" help:"The review rounds used."`
	File       string   `xor:"form" placeholder:"FILE" help:"Save the JSON in this file; - is standard input."`
	claimHolder
}

func (cmd *checkpointCmd) run(c *call) (*reply, error) {
	hasParts := cmd.Task != nil || cmd.Agent != "" || cmd.Evidence != nil || cmd.Unresolved != nil || cmd.Rounds != nil
	if (hasParts || cmd.Resolved) && cmd.Stage == "" {
		return nil, c.usage("saving a checkpoint by flags needs --stage")
	}
	return onChange(c, func(s *workflow.Service) (*workflow.CheckpointState, error) {
		if cmd.Stage != "" {
			return s.Holding(cmd.Token).AdvanceCheckpoint(c.ctx, cmd.Name, workflow.CheckpointStep{
				Stage: cmd.Stage, TaskIDs: cmd.Task, SessionID: cmd.Agent,
				Evidence: cmd.Evidence, Unresolved: cmd.Unresolved, Resolved: cmd.Resolved, ReviewRounds: cmd.Rounds,
			})
		}
		if cmd.File == "" {
			return s.Holding(cmd.Token).ReadCheckpoint(c.ctx, cmd.Name)
		}
		source, raw, err := c.projectInput(cmd.File, workflow.MaxCheckpoint)
		if err != nil {
			return nil, err
		}
		return s.Holding(cmd.Token).SaveCheckpoint(c.ctx, cmd.Name, source, raw)
	}, describeSavedCheckpoint)
}

func describeSavedCheckpoint(state *workflow.CheckpointState) string {
	p := state.Checkpoint
	if p == nil {
		return lines("There is no checkpoint. That does not mean that no work was done.",
			"To save one, give --stage, --task and --agent, or --file with this JSON: "+workflow.CheckpointShape)
	}
	out := []string{
		describeCheckpoint(p.Stage, p.TaskIDs, p.ReviewRounds, p.Unresolved, state.Stale),
		"  sessionId: " + p.SessionID,
		"  revision: " + p.Revision,
	}
	for _, item := range p.Evidence {
		out = append(out, "  evidence: "+item)
	}
	return lines(out...)
}

func describeCheckpoint(stage string, taskIDs []string, rounds int, unresolved []string, stale bool) string {
	used := text.Count(rounds, "review round")
	out := fmt.Sprintf("Checkpoint: %s, for %s; %s used.", stage, text.Some(taskIDs, 8), used)
	if stale {
		out += " It is stale: the tasks have changed since."
	}
	for _, item := range unresolved {
		out += "\n  ! unresolved: " + item
	}
	return out
}
