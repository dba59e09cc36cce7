package cli

import (
	"cmp"

	"comet/engine/archives"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/signals"
	"comet/engine/store"
)

func memoryCommands() []command {
	return []command{
		define[primeCmd]("prime", "Print what an agent with an empty context must know, in under 4 KB.", "comet prime"),
		define[recordTodoCmd]("record-todo", "Keep work for later as a TODO on a node.", `comet record-todo --signal SIG-ID --node T0 --title "Add keyboard shortcuts"`).printingJSON(),
		define[recordBadCaseCmd]("record-bad-case", "Record a bug.", `comet record-bad-case --node T0 --title "Save fails" --phenomenon "Saving offline loses the text"`).printingJSON(),
		define[recordFixCmd]("record-bad-case-fix", "Record how a bug was fixed.", `comet record-bad-case-fix --case B12 --method "Queue the save" --evidence "go test passes" --status fixed`).printingJSON(),
		define[resolveSignalCmd]("resolve-signal", "Say that prompts were the task at hand, or nothing to keep.", "comet resolve-signal --signal SIG-ID --kind task").printingJSON(),
		define[splitSignalCmd]("split-signal", "Split a prompt that has several intentions.", "comet split-signal --signal SIG-ID --input items.json").printingJSON(),
		define[setLanguageCmd]("set-language", "Choose the language of memories, bugs and TODOs.", "comet set-language --language zh").printingJSON(),
		define[planStartCmd]("plan-start", "Start or extend a plan that the user has approved.", "comet plan-start --input plan.json").printingJSON(),
		define[planStatusCmd]("plan-status", "Print the active plan, the last one, and the pending signals.", "comet plan-status").printingJSON(),
		define[planFinishCmd]("plan-finish", "Complete the plan, once its work is archived.", "comet plan-finish").printingJSON(),
		define[archiveSessionCmd]("archive-session", "Leave finished work as memories on the nodes that own its files.", `comet archive-session --summary "Saves are queued offline" --files src/save.go --input reviews.json`).printingJSON(),
		define[mapReconcileCmd]("map reconcile", "Add an archive's memories to the map, without a receipt.", "comet map reconcile --input work.json").printingJSON(),
		define[mapPublishCmd]("map publish", "Move this Session's map into Main, once the main branch holds its archived files.", "comet map publish").printingJSON(),
	}
}

// writing runs one operation in one transaction on the caller's map.
func writing[T any](c *call, operation func(*maps.Map) (T, error)) (*reply, error) {
	return onMap(c, func(s *maps.Service) (T, error) { return maps.Write(c.ctx, s, operation) })
}

type recordTodoCmd struct {
	Signal      string `placeholder:"ID" help:"The prompt that asked for it."`
	Node        string `required:"" placeholder:"ID" help:"The node that it belongs to."`
	Title       string `required:"" placeholder:"TEXT" help:"What is to be done."`
	Description string `placeholder:"TEXT" help:"How to tell that it is done."`
}

func (cmd *recordTodoCmd) run(c *call) (*reply, error) {
	return writing(c, func(m *maps.Map) (*signals.Recorded, error) { return signals.RecordTodo(m, signals.Todo(*cmd)) })
}

type recordBadCaseCmd struct {
	Signal     string   `placeholder:"ID" help:"The prompt that reported it."`
	Node       string   `placeholder:"ID" help:"The node that it belongs to; unassigned if omitted."`
	Title      string   `required:"" placeholder:"TEXT" help:"The bug, in a line."`
	Phenomenon string   `required:"" placeholder:"TEXT" help:"What was seen."`
	Trigger    string   `placeholder:"TEXT" help:"What brings it about."`
	Cause      string   `placeholder:"TEXT" help:"Why it happens."`
	Guard      string   `placeholder:"TEXT" help:"What keeps it from coming back."`
	Status     string   `enum:"open,fixed,resolved,unfixable" default:"open" help:"open, fixed, resolved or unfixable."`
	Keys       []string `placeholder:"WORD" help:"Words to find it by."`
}

func (cmd *recordBadCaseCmd) run(c *call) (*reply, error) {
	return writing(c, func(m *maps.Map) (*signals.Recorded, error) { return signals.RecordBadCase(m, signals.BadCase(*cmd)) })
}

type recordFixCmd struct {
	Case     string `required:"" placeholder:"ID" help:"The bug."`
	Method   string `required:"" placeholder:"TEXT" help:"What was changed."`
	Evidence string `required:"" placeholder:"TEXT" help:"What shows that it works."`
	Status   string `enum:",open,fixed,resolved,unfixable" default:"" placeholder:"STATUS" help:"open, fixed, resolved or unfixable; unchanged if omitted."`
}

func (cmd *recordFixCmd) run(c *call) (*reply, error) {
	return writing(c, func(m *maps.Map) (*signals.Recorded, error) { return signals.RecordFix(m, signals.Fix(*cmd)) })
}

type signalList[T any] struct {
	Signals []T `json:"signals"`
}

type resolveSignalCmd struct {
	Signal []string `required:"" xor:"which" placeholder:"ID" help:"One or several signals."`
	All    bool     `required:"" xor:"which" help:"Every pending signal."`
	Kind   string   `required:"" enum:"task,ignore" placeholder:"KIND" help:"task or ignore."`
}

func (cmd *resolveSignalCmd) run(c *call) (*reply, error) {
	return writing(c, func(m *maps.Map) (list signalList[*signals.Signal], err error) {
		if cmd.All {
			list.Signals, err = signals.ResolveAll(m.Tx(), m.Caller, cmd.Kind)
		} else {
			list.Signals, err = signals.Resolve(m.Tx(), m.Caller, cmd.Kind, cmd.Signal)
		}
		return list, err
	})
}

type splitSignalCmd struct {
	Signal string `required:"" placeholder:"ID" help:"The prompt."`
	jsonInput
}

func (cmd *splitSignalCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, parts signals.Parts) (signalList[signals.Signal], error) {
		children, err := store.Update(c.ctx, s.DB, func(tx *store.Tx) ([]signals.Signal, error) { return signals.Split(tx, s.Caller, cmd.Signal, parts) })
		return signalList[signals.Signal]{children}, err
	})
}

type setLanguageCmd struct {
	Language string `required:"" enum:"zh,en" placeholder:"LANGUAGE" help:"zh or en."`
}

func (cmd *setLanguageCmd) run(c *call) (*reply, error) {
	type languages struct {
		Record  string `json:"record_language"`
		Display string `json:"display_language"`
	}
	return writing(c, func(m *maps.Map) (languages, error) {
		return languages{cmd.Language, cmd.Language}, signals.SetLanguage(m.Tx(), m.Caller.Actor, cmd.Language)
	})
}

type planStartCmd struct{ jsonInput }

func (cmd *planStartCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, request plans.Request) (*plans.Plan, error) {
		return plans.Start(c.ctx, s, request, c.syncer(""))
	})
}

type planStatusCmd struct{}

func (*planStatusCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*plans.Status, error) {
		return store.View(c.ctx, s.DB, func(tx *store.Tx) (*plans.Status, error) { return plans.StatusOf(tx, s.Caller) })
	})
}

type planFinishCmd struct {
	Cancel bool `help:"Drop the plan instead, because the user has. Its edits stay, and no memory is made."`
}

func (cmd *planFinishCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*plans.Plan, error) {
		if cmd.Cancel {
			return plans.Cancel(c.ctx, s)
		}
		return plans.Finish(c.ctx, s, c.syncer(""))
	})
}

type archiveSessionCmd struct {
	Summary   string   `placeholder:"TEXT" help:"What the next agent should know."`
	Decisions string   `placeholder:"TEXT" help:"What was decided, and why."`
	Next      string   `placeholder:"TEXT" help:"What remains."`
	Files     []string `placeholder:"PATH" help:"The files that you changed, relative to the project root."`
	Input     string   `placeholder:"FILE" help:"JSON with assignments, a proposal and the reviews; - for standard input."`
}

func (cmd *archiveSessionCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, work archives.Work) (*archives.Reconciled, error) {
		work.Summary, work.Decisions, work.Next = cmp.Or(cmd.Summary, work.Summary), cmp.Or(cmd.Decisions, work.Decisions), cmp.Or(cmd.Next, work.Next)
		work.Files = append(work.Files, cmd.Files...)
		return plans.Archive(c.ctx, s, work)
	})
}

type mapReconcileCmd struct{ jsonInput }

func (cmd *mapReconcileCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, work archives.Work) (*archives.Reconciled, error) {
		return maps.Write(c.ctx, s, func(m *maps.Map) (*archives.Reconciled, error) {
			if err := m.RequireNoDraft(); err != nil {
				return nil, err
			}
			return archives.Reconcile(m, work, archives.Terms{})
		})
	})
}

type mapPublishCmd struct{}

func (*mapPublishCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*archives.Published, error) { return archives.Publish(c.ctx, s) })
}
