package cli

import "comet/workflow/conversation"

type primeCmd struct{}

type primed struct {
	Context string `json:"context"`
}

func (*primeCmd) run(c *call) (*reply, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	talk, err := conversation.Join(c.ctx, db, c.project, c.identity())
	if err != nil {
		return nil, err
	}
	briefing, err := talk.Prime(c.ctx)
	if err != nil {
		return nil, err
	}
	return &reply{text: briefing, data: primed{briefing}}, nil
}
