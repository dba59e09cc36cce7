package cli

type section struct {
	title    string
	commands []command
	folded   []fold
}

// fold is a family of commands that the help above it shows as one line.
type fold struct{ prefix, summary string }

func commands() (all []command) {
	for _, s := range sections() {
		all = append(all, s.commands...)
	}
	return all
}

func sections() []section {
	return []section{
		{"Start here", []command{
			define[demoCmd]("demo", "Take a sample project through all five phases, in a temporary folder.", "comet demo"),
			define[initCmd]("init", "Set up this project, and with --host an agent's host. It is safe to repeat.", "comet init --host claude"),
			define[statusCmd]("status", "List the unfinished changes, each with its next step.", "comet status --all"),
			define[fixCmd]("fix", "Open a one-task hotfix, ready to edit.", `comet fix "Stop the crash on empty input"`),
			define[doneCmd]("done", "Run the checks and guards, up to the archive. A command after -- is run as the check.", "comet done --confirm -- go test ./...").withProgram(),
			define[workbenchCmd]("workbench", "Open the workbench in the browser, or inspect and change bindings.", "comet workbench").printingJSON(),
		}, nil},
		{"Changes", changeCommands(), []fold{
			{"state", "Read and advance one change: phase, tasks, claims, checkpoints, delivery."},
			{"spec", "List, check and preview specs."},
			{"classic", "Prepare workspaces, validate state, or call a real OpenSpec."},
		}},
		{"The map", mapCommands(), []fold{{"map", "Read, search and edit the project map, and its inbox."}}},
		{"Signals, plans and memory", memoryCommands(), nil},
		{"Teams", teamCommands(), []fold{{"map task", "Assign bugs and TODOs, and report on them."}}},
		{"Hosts and servers", []command{
			define[updateCmd]("update", "Refresh the installed hooks and skills, and repair what init creates.", "comet update"),
			define[hookCmd]("hook", "Answer a host's hook, with its JSON on standard input. `comet init --host` sets this up.", "comet hook pre-tool-use --platform claude"),
			define[mcpCmd]("mcp", "Serve comet's tools to an agent's host, over standard input and output.", "comet mcp"),
			define[serveCmd]("serve", "Serve this project's workbench in the foreground, on 127.0.0.1.", "comet serve --port 8877").printingJSON(),
			define[workbenchMigrateCmd]("workbench migrate", "Back up the database, then ask exactly the named workbench processes to end.", "comet workbench migrate --retire 4242:INSTANCE").printingJSON(),
		}, nil},
		{"Diagnosis and upkeep", []command{
			define[logCmd]("log", "Show the journal.", "comet log add-login --limit 50"),
			define[sqlCmd]("sql", "Run a read-only query.", `comet sql "SELECT name, phase FROM v_changes"`),
			define[doctorCmd]("doctor", "Check the database, the journal and every change, and say how to mend them.", "comet doctor --fix"),
			define[backupCmd]("backup", "Write a consistent copy of the database, while others work.", "comet backup ../comet-backup.db"),
			define[restoreCmd]("restore", "Bring back a backup. The present content is saved first.", "comet restore ../comet-backup.db"),
			define[gcCmd]("gc", "Remove old logs, receipts, prompts and closed Sessions.", "comet gc --dry-run"),
			define[completionCmd]("completion", "Print a shell's completion script.", "comet completion bash").withProgram(),
			define[versionCmd]("version", "Print the version.", "comet version"),
		}, nil},
	}
}

func changeCommands() []command {
	return []command{
		define[stateInitCmd]("state init", "Open a change and select it. Artifacts that exist are kept; missing ones are scaffolded.", "comet state init add-login full"),
		define[stateCheckCmd]("state check", "Report where a change stands and what comes next.", "comet state check add-login --recover --json"),
		define[stateNextCmd]("state next", "Print the next step.", "comet state next add-login"),
		define[stateGetCmd]("state get", "Print one field.", "comet state get add-login phase"),
		define[stateSetCmd]("state set", "Change fields, all or none. Fields that a gate depends on are refused.", "comet state set add-login build_mode executing-plans tdd_mode tdd"),
		define[transitionCmd]("state transition", "Fire an event. One that leaves a phase runs its guard.", "comet state transition add-login verify-fail"),
		define[tasksCmd]("state tasks", "List the tasks, with their IDs and revision.", "comet state tasks add-login --assign-ids"),
		define[taskCompleteCmd]("state task-complete", "Tick a task, if tasks.md is still as you read it.", "comet state task-complete add-login k3f7q2xa --expect REVISION"),
		define[taskClaimCmd]("state task-claim", "Take one ready task that no other agent holds. With --token, renew that claim.", "comet state task-claim add-login --json"),
		define[taskReleaseCmd]("state task-release", "Give a claimed task back.", "comet state task-release add-login --token TOKEN"),
		define[taskCheckoffCmd]("state task-checkoff", "Confirm that a file has one ticked task with this text.", `comet state task-checkoff openspec/changes/add-login/tasks.md "1.1 Add the form"`),
		define[syncPlanCmd]("state sync-plan", "Copy the ticks into a plan that has checkboxes.", "comet state sync-plan add-login"),
		define[checkpointCmd]("state checkpoint", "Read or save how far the current tasks have come.", "comet state checkpoint add-login --file -"),
		define[completeDesignCmd]("state complete-design", "Record the Design Doc, write the handoff and leave Design.", "comet state complete-design add-login --design-doc docs/superpowers/specs/add-login.md"),
		define[artifactsCmd]("state artifacts", "List the documents that a change needs, and their problems.", "comet state artifacts add-login"),
		define[scaleCmd]("state scale", "Measure a change and recommend a light or a full verification.", "comet state scale add-login"),
		define[recordCheckCmd]("state record-check", "Note a check that comet did not run. It never satisfies a guard.", `comet state record-check add-login verify --command "tried it on a phone" --exit-code 0`),
		define[deliveryCmd]("state delivery", "Authorize, read or verify the delivery of a change.", "comet state delivery add-login --verify"),
		define[selectCmd]("state select", "Choose the change that commands and hooks go by.", "comet state select add-login"),
		define[currentCmd]("state current", "Print the selected change.", "comet state current"),
		define[clearSelectionCmd]("state clear-selection", "Select no change.", "comet state clear-selection"),
		define[rebindCmd]("state rebind", "Bind a change to the current branch and worktree.", "comet state rebind add-login"),
		define[adoptCmd]("state adopt", "Make an edited .comet.yaml win over the database. No evidence comes with it.", "comet state adopt add-login"),
		define[stateRestoreCmd]("state restore", "Rewrite .comet.yaml from the database. The file is backed up first.", "comet state restore add-login"),
		define[abandonCmd]("state abandon", "Retire a change, keeping its files and history.", `comet state abandon add-login --reason "Replaced by single sign-on"`),
		define[guardCmd]("guard", "Check that a phase's work is complete, and with --apply leave the phase.", "comet guard add-login build --apply"),
		define[checkRunCmd]("check run", "Run a check and keep its result as evidence. With no command after --, the pinned ones run.", "comet check run add-login build --local -- go test ./...").withProgram(),
		define[handoffCmd]("handoff", "Write what Design passes to Build.", "comet handoff add-login design --write"),
		define[archiveCmd]("archive", "Merge the specs and move a verified change into the archive. It never commits.", "comet archive add-login --dry-run"),
		define[probeCmd]("resume-probe", "Say whether a user's request continues an unfinished change.", `comet resume-probe . --utterance "continue"`).printingJSON(),
		define[specListCmd]("spec list", "List the main specs.", "comet spec list"),
		define[specShowCmd]("spec show", "Print a main spec.", "comet spec show login"),
		define[specValidateCmd]("spec validate", "Try a change's merge without writing. With no name, check the main specs.", "comet spec validate add-login --strict"),
		define[specPreviewCmd]("spec preview", "Print the specs as archiving would leave them.", "comet spec preview add-login"),
		define[specRebaseCmd]("spec rebase", "Accept the present main specs as a change's base, after a conflict.", "comet spec rebase add-login"),
		define[specReviewedCmd]("spec reviewed", "Say that the finished work still meets requirements that were edited since.", "comet spec reviewed add-login"),
		define[prepareCmd]("classic workspace prepare", "Make the branch or worktree for a change.", "comet classic workspace prepare add-login --isolation worktree"),
		define[resolveCmd]("classic workspace resolve", "Find the worktree of a change, and make it again if it is gone.", "comet classic workspace resolve add-login"),
		define[validateCmd]("classic validate", "Check a change's .comet.yaml and the paths in it.", "comet classic validate add-login"),
		define[openSpecCmd]("classic openspec", "Run a real OpenSpec on this project, with the arguments after --.", "comet classic openspec -- list --json").withProgram(),
	}
}
