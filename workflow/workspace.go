package workflow

import (
	"context"

	"comet/engine/text"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/workspace"
)

// WorkspaceOptions say where a change is to be worked on. All but Isolation may be "".
type WorkspaceOptions struct {
	Isolation, ChangeBranch, TargetBranch, WorktreePath string
}

// Prepared is the result of PrepareWorkspace.
type Prepared struct {
	Change          string   `json:"change"`
	ProjectRoot     string   `json:"projectRoot"`
	Isolation       string   `json:"isolation"`
	ChangeBranch    text.Opt `json:"changeBranch"`
	TargetBranch    text.Opt `json:"targetBranch"`
	WorktreePath    text.Opt `json:"worktreePath"`
	CreatedBranch   bool     `json:"createdBranch"`
	CreatedWorktree bool     `json:"createdWorktree"`
	ReusedWorktree  bool     `json:"reusedWorktree"`
	// Position is nil until the change is opened with `state init`.
	Position *Position `json:"-"`
}

// PrepareWorkspace makes the branch or worktree for a change. A change that
// already exists moves there with its files.
func (s *Service) PrepareWorkspace(ctx context.Context, name string, options WorkspaceOptions) (*Prepared, error) {
	made, err := s.workspaces.Prepare(ctx, name, workspace.Options(options))
	if err != nil {
		return nil, err
	}
	result := &Prepared{
		Change: name, ProjectRoot: made.ProjectRoot, Isolation: options.Isolation, WorktreePath: text.Opt(made.Top),
		ChangeBranch: text.Opt(made.ChangeBranch), TargetBranch: text.Opt(made.TargetBranch),
		CreatedBranch: made.CreatedBranch, CreatedWorktree: made.CreatedWorktree, ReusedWorktree: made.ReusedWorktree,
	}
	if made.Home == nil {
		return result, nil
	}
	there, c, err := s.findIn(ctx, made.Home, name)
	if err != nil {
		return nil, err
	}
	position, err := there.locate(ctx, c, facts.Quick)
	result.Position = &position
	return result, err
}

// Resolved is the result of ResolveWorkspace.
type Resolved struct {
	Position
	ProjectRoot       string   `json:"projectRoot"`
	Branch            text.Opt `json:"branch"`
	Isolation         text.Opt `json:"isolation"`
	Routed            bool     `json:"routed"`
	RecreatedWorktree bool     `json:"recreatedWorktree"`
}

// ResolveWorkspace finds the worktree in which a change is at home, and makes it again if it is gone.
func (s *Service) ResolveWorkspace(ctx context.Context, name string) (*Resolved, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	result, home := &Resolved{Branch: c.BoundBranch, Isolation: c.Isolation, Routed: c.Away != nil}, s.layout.Project
	if result.Routed {
		if home, result.RecreatedWorktree, err = s.workspaces.FindHome(ctx, c); err != nil {
			return nil, err
		}
	}
	there, c, err := s.findIn(ctx, home, c.Name)
	if err != nil {
		return nil, err
	}
	result.ProjectRoot = home.Dir()
	result.Position, err = there.locate(ctx, c, facts.Quick)
	return result, err
}

// Delivery is what the user authorized, and how far it has come.
type Delivery struct {
	Delivery     *delivery.Record      `json:"delivery"`
	Verification delivery.Verification `json:"verification"`
}

// DeliveryState is the result of the delivery commands.
type DeliveryState struct {
	Position
	*Delivery
}

func (s *Service) deliveryOf(ctx context.Context, record *delivery.Record) *Delivery {
	d := &Delivery{record, delivery.Unobserved("needsAuthorization")}
	if record != nil {
		d.Verification = record.Observed
	}
	d.Verification.CurrentBranch = text.Opt(s.layout.Project.Branch(ctx))
	return d
}

// ReadDelivery reports a change's delivery. Only with verify does it ask the remote.
func (s *Service) ReadDelivery(ctx context.Context, name string, verify bool) (*DeliveryState, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	record, err := s.deliveries.Read(ctx, c)
	if err != nil {
		return nil, err
	}
	if record != nil {
		if err := s.deliveries.Observe(ctx, c, record, verify); err != nil {
			return nil, err
		}
	}
	position, err := s.locate(ctx, c, facts.Quick)
	return &DeliveryState{position, s.deliveryOf(ctx, record)}, err
}

// AuthorizeDelivery records the user's choice of delivery, before or after
// archiving. Once recorded it takes only a commit and a prUrl, unless replace is set.
func (s *Service) AuthorizeDelivery(
	ctx context.Context, name, source string, raw []byte, replace bool,
) (*DeliveryState, error) {
	var request delivery.Request
	if err := text.JSON(source, raw, &request); err != nil {
		return nil, err
	}
	if err := request.Normalize(); err != nil {
		return nil, err
	}
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := s.deliveries.Authorize(ctx, c, request, replace); err != nil {
		return nil, err
	}
	return s.ReadDelivery(ctx, c.Name, false)
}
