package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"comet/engine/cards"
	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/inbox"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/text"
)

func mapCommands() []command {
	return []command{
		define[mapTreeCmd]("map tree", "Show the map as an outline, for people.", "comet map tree --depth 2"),
		define[mapStatusCmd]("map status", "Print the map's version, this Session's grant, and its conflicts with Main.", "comet map status").printingJSON(),
		define[mapReadCmd]("map read", "Print the map or one subtree, with the version to write against.", "comet map read --node T0 --depth 1").printingJSON(),
		define[mapOwnerCmd]("map owner", "Say which node owns each path.", "comet map owner src/api/login.go").printingJSON(),
		define[mapSearchCmd]("map search", "Find nodes, memories, bugs and TODOs by their words.", `comet map search "rate limit"`).printingJSON(),
		define[mapApplyCmd]("map apply", "Apply a request of operations, all or none. An identical retry returns the first result.", "comet map apply --input request.json").printingJSON(),
		define[mapOperationCmd]("map operation", "Say whether a request was committed.", "comet map operation --id add-login-node-1").printingJSON(),
		define[mapChangesCmd]("map changes", "List the commits after a cursor.", "comet map changes --cursor CURSOR").printingJSON(),
		define[mapInboxCmd]("map inbox", "Print what others have changed. It comes again until it is acknowledged.", "comet map inbox --start").printingJSON(),
		define[mapAckCmd]("map ack", "Acknowledge one batch of the inbox.", "comet map ack --receipt RECEIPT").printingJSON(),
		define[mapWatchCmd]("map watch", "Wait for the inbox to have something.", "comet map watch --wait-ms 40000").printingJSON(),
		define[mapResolveCmd]("map resolve", "Settle conflicts between this Session and Main.", "comet map resolve N12 --take main").printingJSON(),
		define[mapReopenCmd]("map reopen", "Open the next generation of a published map, from a version of Main that you name.", "comet map reopen --main-version VERSION").printingJSON(),
		define[mapScanCmd]("map scan", "Propose a module for each folder that nobody owns.", "comet map scan --dry-run").printingJSON(),
		define[mapCardsCmd]("map cards", "Write the map as Markdown cards and JSON indexes, beside the database.", "comet map cards").printingJSON(),
		define[mapImportCmd]("map import", "Replace a Main that nobody has edited with a Context Guard map.json.", "comet map import .codex/context/map.json").printingJSON(),
		define[mapExportCmd]("map export", "Print the map as a Context Guard map.json.", "comet map export --main").printingJSON(),
		define[mapMainApplyCmd]("map main apply", "Always refused: agents do not write Main's structure.", "comet map main apply --input request.json").printingJSON(),
		define[mapExchangeCmd]("map exchange", "Always refused: the map task commands replace it.", "comet map exchange").printingJSON(),
		define[takeoverCmd]("takeover", "Carry on the map, plan and signals of the last Session here, though no end was recorded.", "comet takeover"),
	}
}

// session returns the caller's Session, registering one that its host attests; or nil.
func (c *call) session() (*sessions.Session, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	return sessions.Resolve(c.ctx, db, c.project, c.claim())
}

func (c *call) maps() (*maps.Service, error) {
	session, err := c.session()
	if err != nil {
		return nil, err
	}
	return &maps.Service{DB: c.db, Project: c.project, Caller: sessions.AsAgent(c.project, session)}, nil
}

// onMap runs one operation as the caller's Session.
func onMap[T any](c *call, operation func(*maps.Service) (T, error)) (*reply, error) {
	service, err := c.maps()
	if err != nil {
		return nil, err
	}
	result, err := operation(service)
	if err != nil {
		return nil, err
	}
	return &reply{data: result}, nil
}

// readInput reads any file that the caller names, or standard input for "-".
func (c *call) readInput(name string) (source string, raw []byte, err error) {
	if name == "-" {
		return c.projectInput(name, files.MaxRequest)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", nil, fault.New("FILE_UNREADABLE", "%v", err).Hint("Check the path, or pass - to read standard input.")
	}
	defer file.Close()
	raw, err = files.ReadAll(name, file, files.MaxRequest)
	return name, raw, err
}

// jsonInput is the flag of a command that takes a JSON request.
type jsonInput struct {
	Input string `default:"-" placeholder:"FILE" help:"The JSON request; - for standard input."`
}

// onRequest is onMap for an operation that takes JSON. An empty name gives it the zero request.
func onRequest[R, T any](c *call, name string, operation func(*maps.Service, R) (T, error)) (*reply, error) {
	var request R
	if name != "" {
		source, raw, err := c.readInput(name)
		if err == nil {
			err = text.JSON(source, raw, &request)
		}
		if err != nil {
			return nil, err
		}
	}
	return onMap(c, func(s *maps.Service) (T, error) { return operation(s, request) })
}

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
	return onRequest(c, cmd.Input, func(s *maps.Service, request maps.Request) (*maps.Result, error) { return s.Apply(c.ctx, request) })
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

type mapInboxCmd struct {
	Start bool `help:"Take the present map as the baseline, if there is none yet."`
}

func (cmd *mapInboxCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*inbox.Inbox, error) { return inbox.Fetch(c.ctx, s, cmd.Start) })
}

type mapAckCmd struct {
	Receipt string `placeholder:"RECEIPT" help:"The batch's receipt."`
}

func (cmd *mapAckCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*inbox.Acknowledgement, error) { return inbox.Ack(c.ctx, s, cmd.Receipt) })
}

type mapWatchCmd struct {
	WaitMS int32 `name:"wait-ms" default:"40000" help:"How long to wait, from 0 to 60000."`
}

func (cmd *mapWatchCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*inbox.Inbox, error) {
		return inbox.Watch(c.ctx, s, time.Duration(cmd.WaitMS)*time.Millisecond)
	})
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

type mapCardsCmd struct{}

func (*mapCardsCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*cards.Written, error) { return cards.Write(c.ctx, s) })
}

type mapImportCmd struct {
	File string `arg:"" help:"The map.json; - for standard input."`
}

func (cmd *mapImportCmd) run(c *call) (*reply, error) {
	source, raw, err := c.readInput(cmd.File)
	if err != nil {
		return nil, err
	}
	c.creates = true
	return onMap(c, func(s *maps.Service) (*maps.Imported, error) { return s.Import(c.ctx, source, raw) })
}

type mapExportCmd struct {
	Main bool `help:"Export Main instead of this Session's map."`
}

func (cmd *mapExportCmd) run(c *call) (*reply, error) {
	service, err := c.maps()
	if err != nil {
		return nil, err
	}
	document, hidden, err := service.Export(c.ctx, cmd.Main)
	if err != nil {
		return nil, err
	}
	if hidden > 0 {
		fmt.Fprintf(c.Stderr, "comet: this export leaves out %s of other Sessions, or of none. For a full one, have the user run it in a plain terminal.\n", text.Count(hidden, "work item"))
	}
	return &reply{text: text.Indent(document), verbatim: true}, nil
}

type mapMainApplyCmd struct{ jsonInput }

func (*mapMainApplyCmd) run(*call) (*reply, error) {
	return nil, fault.New("FORBIDDEN", "agents do not write Main").Hint("Use `comet map apply` on this Session's map, and publish it. A Coordinator uses `comet map coordinator`.")
}

type mapExchangeCmd struct{ jsonInput }

func (*mapExchangeCmd) run(*call) (*reply, error) {
	return nil, fault.New("ACTION_REPLACED", "map exchange has been replaced").Hint("Run `comet map task --help`.")
}
