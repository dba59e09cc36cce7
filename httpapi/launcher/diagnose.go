package launcher

import (
	"cmp"
	"context"
	"fmt"

	"comet/engine/project"
	"comet/engine/text"
	"comet/httpapi"
)

// Diagnosis is the state of the workbench, for one project.
type Diagnosis struct {
	ExpectedRuntime httpapi.Runtime `json:"expectedRuntime"`
	WorkbenchState  string          `json:"workbenchState"`
	WorkbenchURL    text.Opt        `json:"workbenchUrl"`
	Runtime         struct {
		// Status is ready, stopped, upgrade-required, legacy, duplicate, unknown or named-mismatch.
		Status   string    `json:"status"`
		Services []Service `json:"services"`
		Named    Route     `json:"named"`
		Registry string    `json:"registry"`
		Notice   string    `json:"notice,omitempty"`
	} `json:"runtime"`
	MigrationRequired bool        `json:"migrationRequired"`
	MigrationPlan     []Migration `json:"migrationPlan"`
}

// Route is a project's named address.
type Route struct {
	// Status is ready, stopped, unregistered, stale (the project is gone) or mismatch.
	Status string   `json:"status"`
	URL    text.Opt `json:"url"`
}

// Migration is one server that stands in the way, and what to do about it.
type Migration struct {
	RetireKey text.Opt `json:"retireKey"`
	Reason    string   `json:"reason"`
	Next      string   `json:"next"`
}

func (l *Launcher) route(ctx context.Context, e entry, server *Service) Route {
	host := e.Name + ".localhost"
	route := Route{"stopped", text.Opt(origin(host, l.port) + "/")}
	if server != nil {
		if route = (Route{"ready", text.Opt(origin(host, server.Port) + "/")}); server.state.verify(ctx, host, e.ProjectID) != nil {
			route.Status = "mismatch"
		}
	}
	if l.open(e) == nil {
		route.Status = "stale"
	}
	return route
}

// Diagnose looks at every server and at the project's address. It starts and stops nothing.
func (l *Launcher) Diagnose(ctx context.Context, p *project.Project) (*Diagnosis, error) {
	services, err1 := l.services(ctx)
	entries, err2 := l.registered()
	d := &Diagnosis{ExpectedRuntime: l.runtime, MigrationPlan: []Migration{}}
	r := &d.Runtime
	status, only := overall(services)
	r.Status, r.Services, r.Registry, r.Named.Status = status, services, l.dir.Abs(registryFile), "unregistered"
	for _, e := range entries {
		if e.ProjectID == p.ID() {
			r.Named = l.route(ctx, e, only)
		}
	}
	if r.Named.Status == "mismatch" && status == "ready" {
		r.Status = "named-mismatch"
	}
	d.WorkbenchState, d.WorkbenchURL, d.MigrationRequired = r.Status, r.Named.URL, only == nil && status != "stopped"
	if only != nil {
		r.Notice = l.displaced(only.Port)
	} else if status == "stopped" && l.portTaken(ctx) {
		r.Notice = fmt.Sprintf("Port %d is another program's. comet will leave it alone, and take the next free one.", l.port)
	}
	for _, s := range services {
		step := Migration{text.Opt(s.RetireKey), s.Status, "comet workbench migrate --retire " + s.RetireKey}
		if s.RetireKey == "" {
			step.Next = "comet cannot read " + s.StateFile + "; look at it, and move it away"
		} else if s.Status == "ready" {
			step.Reason = "duplicate"
		}
		if d.MigrationRequired && s.Status != "stopped" && (s.Status != "ready" || status == "duplicate") {
			d.MigrationPlan = append(d.MigrationPlan, step)
		}
	}
	return d, cmp.Or(err1, err2)
}

// portTaken tries the port itself, rather than talk to whoever has it.
func (l *Launcher) portTaken(ctx context.Context) bool {
	listener, err := httpapi.Listen(ctx, l.port)
	return err != nil || listener.Close() != nil
}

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
	services, err1 := l.services(ctx)
	entries, err2 := l.registered()
	inventory := &Inventory{RegisteredCount: len(entries), ProjectCount: len(entries), Projects: []Listed{}}
	for _, s := range services {
		if s.Status != "stopped" && s.Status != "unknown" {
			inventory.RunningCount++
		}
	}
	backend, only := overall(services)
	for _, e := range entries {
		route := l.route(ctx, e, only)
		listed := Listed{e.Name, e.Root, route.URL, backend, backend, route.Status, true, inventory.RunningCount, false}
		if route.Status == "stale" || route.Status == "mismatch" {
			listed.Status = "route-" + route.Status
		}
		switch listed.Status {
		case "ready":
			inventory.ReadyCount++
		case "stopped":
			inventory.StoppedCount++
		default:
			inventory.AttentionCount, listed.NeedsAttention = inventory.AttentionCount+1, true
		}
		if inventory.Projects = append(inventory.Projects, listed); e.ProjectID == current.ID() {
			inventory.CurrentProject = text.Opt(e.Name)
		}
	}
	return inventory, cmp.Or(err1, err2)
}
