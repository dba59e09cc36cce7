package cli

import (
	"comet/engine/maps"
	"comet/engine/signals"
	"comet/engine/store"
)

type recordTodoCmd struct {
	Signal      string `placeholder:"ID" help:"The prompt that asked for it."`
	Node        string `required:"" placeholder:"ID" help:"The node that it belongs to."`
	Title       string `required:"" placeholder:"TEXT" help:"What is to be done."`
	Description string `placeholder:"TEXT" help:"How to tell that it is done."`
}

func (cmd *recordTodoCmd) run(c *call) (*reply, error) {
	return writeMap(c, func(m *maps.Map) (*signals.Recorded, error) {
		return signals.RecordTodo(m, signals.Todo(*cmd))
	})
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
	return writeMap(c, func(m *maps.Map) (*signals.Recorded, error) {
		return signals.RecordBadCase(m, signals.BadCase(*cmd))
	})
}

type recordFixCmd struct {
	Case     string `required:"" placeholder:"ID" help:"The bug."`
	Method   string `required:"" placeholder:"TEXT" help:"What was changed."`
	Evidence string `required:"" placeholder:"TEXT" help:"What shows that it works."`
	Status   string `enum:",open,fixed,resolved,unfixable" default:"" placeholder:"STATUS" help:"open, fixed, resolved or unfixable; unchanged if omitted."`
}

func (cmd *recordFixCmd) run(c *call) (*reply, error) {
	return writeMap(c, func(m *maps.Map) (*signals.Recorded, error) { return signals.RecordFix(m, signals.Fix(*cmd)) })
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
	return writeMap(c, func(m *maps.Map) (list signalList[*signals.Signal], err error) {
		if cmd.All {
			list.Signals, err = signals.ResolveAll(m.Tx(), m.Caller, cmd.Kind)
		} else {
			list.Signals, err = signals.Resolve(m.Tx(), m.Caller, cmd.Kind, cmd.Signal)
		}
		return list, err
	})
}

type splitSignalCmd struct {
	Signal string   `required:"" placeholder:"ID" help:"The prompt."`
	Item   []string `placeholder:"TEXT" sep:"none" help:"One of its intentions; give two or more."`
	flagsOrJSON
}

func (cmd *splitSignalCmd) run(c *call) (*reply, error) {
	source := cmd.source(cmd.Item != nil)
	return onRequest(c, source, func(s *maps.Service, parts signals.Parts) (signalList[signals.Signal], error) {
		parts.Items = append(parts.Items, cmd.Item...)
		children, err := store.Update(c.ctx, s.DB, func(tx *store.Tx) ([]signals.Signal, error) {
			return signals.Split(tx, s.Caller, cmd.Signal, parts)
		})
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
	return writeMap(c, func(m *maps.Map) (languages, error) {
		return languages{cmd.Language, cmd.Language}, signals.SetLanguage(m.Tx(), m.Caller.Actor, cmd.Language)
	})
}
