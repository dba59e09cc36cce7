package cli

import (
	"fmt"

	"comet/engine/cards"
	"comet/engine/files"
	"comet/engine/maps"
	"comet/engine/text"
)

type mapCardsCmd struct{}

func (*mapCardsCmd) run(c *call) (*reply, error) {
	return onMap(c, func(s *maps.Service) (*cards.Written, error) { return cards.Write(c.ctx, s) })
}

type mapImportCmd struct {
	File string `arg:"" help:"The map.json; - for standard input."`
}

func (cmd *mapImportCmd) run(c *call) (*reply, error) {
	source, raw, err := c.readUpTo(cmd.File, files.MaxMap)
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
		const notice = "comet: this export leaves out %s of other Sessions, or of none. " +
			"For a full one, have the user run it in a plain terminal.\n"
		fmt.Fprintf(c.Stderr, notice, text.Count(hidden, "work item"))
	}
	return &reply{text: text.Indent(document), verbatim: true}, nil
}
