package cli

func noteCommands() []command { return nil }
