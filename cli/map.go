package cli

import (
	"strings"

	"comet/engine/fault"
	"comet/engine/maps"
)

type mapStatusCmd struct{}

func (*mapStatusCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*maps.Status, error) { return s.Status(c.ctx) })
}

// subtree holds the flags that choose a part of the map.
type subtree struct {
	Node  string `placeholder:"ID" help:"Only this node and what is below it."`
	Depth int    `default:"-1" placeholder:"N" help:"Only this many levels below the top."`
}

type mapReadCmd struct {
	subtree
	At string `placeholder:"VERSION" help:"Read an earlier version of this map or of Main."`
}

func (cmd *mapReadCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*maps.Reading, error) {
		return s.Read(c.ctx, maps.Query{Node: cmd.Node, Depth: cmd.Depth, At: cmd.At})
	})
}

type mapApplyCmd struct{ jsonInput }

func (cmd *mapApplyCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, request maps.Request) (*maps.Result, error) {
		return s.Apply(c.ctx, request)
	})
}

type mapOperationCmd struct {
	ID string `required:"" placeholder:"ID" help:"The request's operationId."`
}

func (cmd *mapOperationCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*maps.Lookup, error) { return s.Operation(c.ctx, cmd.ID) })
}

type mapChangesCmd struct {
	Cursor string `placeholder:"CURSOR" help:"The cursor of an earlier answer."`
}

func (cmd *mapChangesCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*maps.Changes, error) { return s.Changes(c.ctx, cmd.Cursor) })
}

type mapResolveCmd struct {
	Nodes []string `arg:"" optional:"" help:"The nodes; all that are in conflict if omitted."`
	Take  string   `required:"" enum:"main,session" placeholder:"SIDE" help:"Whose value stands: main or session."`
}

func (cmd *mapResolveCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*maps.Status, error) { return s.Settle(c.ctx, cmd.Take, cmd.Nodes) })
}

type mapReopenCmd struct {
	MainVersion string `required:"" placeholder:"VERSION" help:"The version of Main that your draft is based on."`
}

func (cmd *mapReopenCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*maps.Status, error) { return s.Reopen(c.ctx, cmd.MainVersion) })
}

type mapOwnerCmd struct {
	Paths []string `arg:"" sep:"none" help:"Files or folders, which need not exist."`
}

type ownerList struct {
	Owners []maps.Ownership `json:"owners"`
}

func (cmd *mapOwnerCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (list ownerList, err error) {
		for i, path := range cmd.Paths {
			if cmd.Paths[i], err = c.project.Rel(path); err != nil {
				return list, err
			}
		}
		list.Owners, err = s.Owners(c.ctx, cmd.Paths)
		return list, err
	})
}

type mapSearchCmd struct {
	Text  []string `arg:"" sep:"none" help:"Words that must all be there. Punctuation counts as text."`
	Limit uint16   `default:"20" help:"The most results to give."`
}

type hitList struct {
	Version string     `json:"version"`
	Results []maps.Hit `json:"results"`
}

func (cmd *mapSearchCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (hitList, error) {
		return maps.Read(c.ctx, s, func(m *maps.Map) (hitList, error) {
			hits, err := m.Search(strings.Join(cmd.Text, " "), int(cmd.Limit))
			return hitList{m.Name, hits}, err
		})
	})
}

type mapScanCmd struct {
	DryRun bool `help:"Only list the folders."`
}

func (cmd *mapScanCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*maps.Scanned, error) { return s.Scan(c.ctx, cmd.DryRun) })
}

type coordinatorCmd struct{ jsonInput }

func (cmd *coordinatorCmd) run(c *call) (*reply, error) {
	return onRequest(c, cmd.Input, func(s *maps.Service, call maps.ToolCall) (*maps.Result, error) {
		return s.Coordinate(c.ctx, call)
	})
}

type mapMainApplyCmd struct{ jsonInput }

func (*mapMainApplyCmd) run(*call) (*reply, error) {
	return nil, fault.New("FORBIDDEN", "agents do not write Main").
		Hint("Use `comet map apply` on this Session's map, and publish it. A Coordinator uses `comet map coordinator`.")
}

type mapExchangeCmd struct{ jsonInput }

func (*mapExchangeCmd) run(*call) (*reply, error) {
	return nil, fault.New("ACTION_REPLACED", "map exchange has been replaced").Hint("Run `comet map task --help`.")
}
