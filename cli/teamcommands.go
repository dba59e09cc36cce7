package cli

func teamCommands() []command {
	return []command{
		define[coordinatorCmd]("map coordinator",
			"As the Coordinator, edit Main's structure.",
			"comet map coordinator --input edit.json").printingJSON(),
		define[assignmentListCmd]("map task list",
			"List the assignments that concern this Session, each with its next step.",
			"comet map task list").printingJSON(),
		define[assignCmd]("map task assign",
			"As the Coordinator, give a bug or TODO to a Session. A busy one queues it.",
			"comet map task assign --to SESSION --bug B12 --operation-id assign-B12-1").printingJSON(),
		define[assignmentStartCmd]("map task start",
			"Report that you have begun an assignment.",
			"comet map task start TASK").printingJSON(),
		define[assignmentFinishCmd]("map task finish",
			"Report an assignment's result, for the user's review.",
			`comet map task finish TASK --summary "Saves are queued; go test passes"`).printingJSON(),
		define[assignmentPlanCmd]("map task plan",
			"Send the plan of a reviewed assignment for approval.",
			"comet map task plan TASK --input -").printingJSON(),
		define[assignmentHandoffCmd]("map task handoff",
			"Give your clean commit to a Tester, with what to check.",
			"comet map task handoff TASK --input -").printingJSON(),
		define[assignmentTestCmd]("map task test",
			"As a Tester, take up a handoff, on its commit in your own worktree.",
			"comet map task test TASK").printingJSON(),
		define[assignmentVerdictCmd]("map task verdict",
			"As the Tester, report passed, failed or incomplete.",
			"comet map task verdict TASK --input -").printingJSON(),
		define[assignmentWakeCmd]("map task wake",
			"Try again to wake a "+wakeableHosts()+" Session, if nothing was sent.",
			"comet map task wake TASK").printingJSON(),
		defineControl("approve-plan",
			"As the Coordinator, approve an assignment's plan."),
		defineControl("reject-plan",
			"As the Coordinator, send a plan back."),
		defineControl("rework",
			"As the Coordinator, send failed or rejected work back."),
		defineControl("interrupt",
			"Report that your work on an assignment was cut short."),
		defineControl("resume",
			"As the Coordinator, ask for an interrupted assignment to go on; as its Executor, go on."),
		defineControl("cancel",
			"As the Coordinator, ask for an assignment to stop; as its Executor, confirm that it has."),
		defineControl("force-cancel",
			"As the Coordinator, end an assignment whose Executor does not answer."),
		defineControl("complete",
			"As the Coordinator, ask for an accepted or cancelled assignment to be closed."),
		defineControl("close",
			"Report that an assignment is tidied up."),
		define[syncCmd]("sync",
			"Share Main with other clones, through a Git remote. It is off until --remote turns it on.",
			"comet sync --remote origin"),
	}
}

// defineControl defines the command that fires one event of an assignment.
func defineControl(event, summary string) command {
	name := "map task " + event
	return command{
		name:    name,
		summary: summary,
		example: "comet " + name + " TASK",
		make:    func() runner { return &assignmentControlCmd{event: event} },
		bare:    true,
	}
}
