package cli

func historyCommands() []command { return nil }
