package adoption

import (
	"context"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
)

// Checks are the commands that count as evidence from now on.
type Checks struct {
	Status Status           `json:"status"`
	Build  project.Commands `json:"build"`
	Verify project.Commands `json:"verify"`
	// NewConfig means that the project had no configuration, and gets that of `comet init`.
	NewConfig bool          `json:"newConfig"`
	Issues    []fault.Issue `json:"issues"`
}

// adoptChecks also returns the configuration that holds once the checks are pinned.
func (a *Adopter) adoptChecks(ctx context.Context, confirm bool) (*Checks, *project.Config, error) {
	pinning, err := a.Installer.PlanPins()
	if err != nil {
		return nil, nil, err
	}
	pins := pinning.Config.Checks
	checks := &Checks{
		Status: Pending, Build: text.List(pins.Build), Verify: text.List(pins.Verify), NewConfig: pinning.IsNew(),
		Issues: text.List(pinning.Issues),
	}
	switch {
	case !pinning.Alters():
		checks.Status = Kept
	case confirm:
		checks.Status = Adopted
		err = a.Installer.Pin(ctx, pinning)
	}
	return checks, pinning.Config, err
}
