package cli

import (
	"cmp"
	"fmt"

	"comet/engine/text"
	"comet/workflow"
)

func describeTasks(tasks []workflow.Task) string {
	rows := make([][]string, len(tasks))
	for i, task := range tasks {
		rows[i] = []string{"  [ ]", string(cmp.Or(task.ID, "-")), task.Text}
		if task.Completed {
			rows[i][0] = "  [x]"
		}
	}
	return columns(rows)
}

func describeProgress(t *workflow.Tasks) string {
	plan := map[string]string{"synced": " The plan shows the same.", "mapping-required": " The plan does not correspond to the tasks."}[t.PlanSync]
	return fmt.Sprintf("%d of %s done.%s", t.Progress.Completed, text.Count(t.Progress.Total, "task"), plan)
}

type tasksCmd struct {
	orSelected
	AssignIDs bool `name:"assign-ids" help:"Give an ID to each task that has none."`
}

func (cmd *tasksCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Tasks, error) { return s.ListTasks(c.ctx, cmd.Name, cmd.AssignIDs) },
		func(t *workflow.Tasks) string {
			return lines(describeProgress(t), describeTasks(t.Tasks), describeIssues(t.Issues), "Revision: "+cmp.Or(t.Revision, "none"))
		})
}

type taskCompleteCmd struct {
	named
	ID     string `arg:"" name:"task-id" help:"The task's ID."`
	Expect string `required:"" placeholder:"REVISION" help:"The revision of tasks.md that you read the task from. Its first 12 digits are enough."`
	claimHolder
}

func (cmd *taskCompleteCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Tasks, error) {
		return s.Holding(cmd.Token).CompleteTask(c.ctx, cmd.Name, cmd.ID, cmd.Expect)
	}, func(t *workflow.Tasks) string { return fmt.Sprintf("Ticked %s. %s", cmd.ID, describeProgress(t)) })
}

type taskCheckoffCmd struct {
	File string `arg:"" help:"A Markdown file in the project."`
	Text string `arg:"" help:"The task's whole text."`
}

func (cmd *taskCheckoffCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Task, error) { return s.CheckOff(cmd.File, cmd.Text) },
		func(task *workflow.Task) string { return fmt.Sprintf("The task on line %d is ticked.", task.Line) })
}

type syncPlanCmd struct{ orSelected }

func (cmd *syncPlanCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Tasks, error) { return s.SyncPlan(c.ctx, cmd.Name) }, describeProgress)
}

type checkpointCmd struct {
	orSelected
	File string `placeholder:"FILE" help:"Save this JSON, from a file in the project or - for standard input."`
	claimHolder
}

func (cmd *checkpointCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.CheckpointState, error) {
		if cmd.File == "" {
			return s.Holding(cmd.Token).ReadCheckpoint(c.ctx, cmd.Name)
		}
		source, raw, err := c.projectInput(cmd.File, workflow.MaxCheckpoint)
		if err != nil {
			return nil, err
		}
		return s.Holding(cmd.Token).SaveCheckpoint(c.ctx, cmd.Name, source, raw)
	}, func(state *workflow.CheckpointState) string {
		if p := state.Checkpoint; p != nil {
			return describeCheckpoint(p.Stage, p.TaskIDs, p.ReviewRounds, p.Unresolved, state.Stale)
		}
		return "There is no checkpoint. That does not mean that no work was done."
	})
}

func describeCheckpoint(stage string, taskIDs []string, rounds int, unresolved []string, stale bool) string {
	out := fmt.Sprintf("Checkpoint: %s, for %s; %s used.", stage, text.Some(taskIDs, 8), text.Count(rounds, "review round"))
	if stale {
		out += " It is stale: the tasks have changed since."
	}
	for _, item := range unresolved {
		out += "\n  ! unresolved: " + item
	}
	return out
}
