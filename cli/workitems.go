package cli

import "comet/engine/maps"

type takeCmd struct {
	Item string `arg:"" help:"The ID of an unassigned bug or TODO."`
}

func (cmd *takeCmd) run(c *call) (*reply, error) {
	c.speakPlainlyOutsideHosts()
	result, err := onMap(c, func(s *maps.Service) (*maps.Taken, error) {
		return maps.Write(c.ctx, s, func(m *maps.Map) (*maps.Taken, error) { return m.Take(cmd.Item) })
	})
	return withText(result, describeTaken), err
}
