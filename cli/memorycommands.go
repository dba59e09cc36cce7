package cli

func memoryCommands() []command {
	return []command{
		define[primeCmd]("prime",
			"Print the briefing: what an agent with an empty context must know, in under 4 KB.",
			"comet prime"),
		define[recordTodoCmd]("record-todo",
			"Keep work for later as a TODO on a node.",
			`comet record-todo --signal SIG-ID --node T0 --title "Add keyboard shortcuts"`).printingJSON(),
		define[recordBadCaseCmd]("record-bad-case",
			"Record a bug.",
			`comet record-bad-case --node T0 --title "Save fails" `+
				`--phenomenon "Saving offline loses the text"`).printingJSON(),
		define[recordFixCmd]("record-bad-case-fix",
			"Record how a bug was fixed.",
			`comet record-bad-case-fix --case B12 --method "Queue the save" `+
				`--evidence "go test passes" --status fixed`).printingJSON(),
		define[resolveSignalCmd]("resolve-signal",
			"Say that a signal was the work in hand, or nothing to keep.",
			"comet resolve-signal --signal SIG-ID --kind task").printingJSON(),
		define[splitSignalCmd]("split-signal",
			"Split a signal that asks for several things.",
			`comet split-signal --signal SIG-ID --item "Fix the save" --item "Add shortcuts later"`).printingJSON(),
		define[setLanguageCmd]("set-language",
			"Choose the language of memories, bugs and TODOs.",
			"comet set-language --language zh").printingJSON(),
		define[planStartCmd]("plan-start",
			"Start or extend a plan that the user has approved.",
			`comet plan-start --approved --summary "Queue saves" --node T0 --path src/`).printingJSON(),
		define[planStatusCmd]("plan-status",
			"Print the active plan, the last one, and the pending signals.",
			"comet plan-status").printingJSON(),
		define[planFinishCmd]("plan-finish",
			"Complete the plan, once its work is archived.",
			"comet plan-finish").printingJSON(),
		define[archiveSessionCmd]("archive-session",
			"Leave finished work as memories on the nodes that own its files.",
			`comet archive-session --summary "Saves are queued offline" `+
				`--files src/save.go --verification "go test passes" --reuse "Same module"`).printingJSON(),
		define[mapReconcileCmd]("map reconcile",
			"Add memories to the map as archive-session does, without recording an archive.",
			"comet map reconcile --input work.json").printingJSON(),
		define[mapPublishCmd]("map publish",
			"Move this Session's map into Main, once the main branch holds its archived files.",
			"comet map publish").printingJSON(),
	}
}
