package launcher

import (
	"context"

	"comet/engine/project"
	"comet/engine/text"
)

// Inventory is every project that the user has opened in the workbench.
type Inventory struct {
	RegisteredCount int      `json:"registeredCount"`
	ProjectCount    int      `json:"projectCount"`
	RunningCount    int      `json:"runningCount"`
	ReadyCount      int      `json:"readyCount"`
	StoppedCount    int      `json:"stoppedCount"`
	AttentionCount  int      `json:"attentionCount"`
	CurrentProject  text.Opt `json:"currentProject"`
	Projects        []Listed `json:"projects"`
}

// Listed is one project of an Inventory.
type Listed struct {
	Name             string   `json:"name"`
	Root             string   `json:"root"`
	URL              text.Opt `json:"url"`
	Status           string   `json:"status"`
	BackendStatus    string   `json:"backendStatus"`
	RouteStatus      string   `json:"routeStatus"`
	Registered       bool     `json:"registered"`
	RunningInstances int      `json:"runningInstances"`
	NeedsAttention   bool     `json:"needsAttention"`
}

// List observes all projects. A stale one stays listed.
func (l *Launcher) List(ctx context.Context, current *project.Project) (*Inventory, error) {
	services, err := l.services(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := l.registered()
	if err != nil {
		return nil, err
	}
	serverStatus, only := overall(services)
	inventory := &Inventory{
		RegisteredCount: len(entries),
		ProjectCount:    len(entries),
		RunningCount:    countRunning(services),
		Projects:        []Listed{},
	}
	for _, e := range entries {
		route := l.route(ctx, e, only)
		inventory.add(Listed{
			Name:             e.Name,
			Root:             e.Root,
			URL:              route.URL,
			Status:           projectStatus(serverStatus, route),
			BackendStatus:    serverStatus,
			RouteStatus:      route.Status,
			Registered:       true,
			RunningInstances: inventory.RunningCount,
		})
		if e.ProjectID == current.ID() {
			inventory.CurrentProject = text.Opt(e.Name)
		}
	}
	return inventory, nil
}

func countRunning(services []Service) (running int) {
	for _, service := range services {
		if service.Status != statusStopped && service.Status != statusUnknown {
			running++
		}
	}
	return running
}

// projectStatus is the server's, unless the project's own address is at fault.
func projectStatus(serverStatus string, route Route) string {
	if route.Status == routeStale || route.Status == routeMismatch {
		return "route-" + route.Status
	}
	return serverStatus
}

func (i *Inventory) add(listed Listed) {
	switch listed.Status {
	case statusReady:
		i.ReadyCount++
	case statusStopped:
		i.StoppedCount++
	default:
		i.AttentionCount++
		listed.NeedsAttention = true
	}
	i.Projects = append(i.Projects, listed)
}
