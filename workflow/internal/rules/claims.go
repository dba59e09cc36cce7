package rules

// ClaimFacts is the caller's own claim, or else one whose lease has lapsed.
type ClaimFacts struct {
	TaskID string
	// Token is the caller's, if it gave one.
	Token  string
	Lapsed bool
}

// resumeClaim puts the caller's own task first, and then one that was left behind.
func resumeClaim(f *Facts) *Action {
	c := f.Claim
	switch {
	case c == nil:
		return nil
	case c.Lapsed:
		const reason = "The claim on this task has lapsed, and its agent may have left work. " +
			"Claim it, see what exists, and do only what is missing."
		claim := f.command("task-claim", c.TaskID)
		return &Action{Kind: "reconcile-task", Reason: reason, TaskID: c.TaskID, Argv: claim}
	}
	if f.Checkpoint != nil && f.Checkpoint.TaskID == c.TaskID {
		return resumeCheckpoint(f)
	}
	return f.finishTask("reconcile-task", c.TaskID,
		"This task is claimed by you. See what exists, do only what is missing, then tick it.")
}

// withToken makes a command speak for the caller's claim.
func (f *Facts) withToken(argv []string) []string {
	if f.Claim == nil || f.Claim.Token == "" {
		return argv
	}
	return append(argv, "--token", f.Claim.Token)
}

func awaitClaims(f *Facts) *Action {
	if !f.AllClaimed {
		return nil
	}
	const reason = "Other agents hold every task that is ready. Wait for one to finish, then claim the next."
	return &Action{Kind: "paused", Reason: reason, Argv: f.command("task-claim")}
}
