package launcher

import (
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

// The statuses that only a Route has.
const (
	routeUnregistered = "unregistered"
	routeStale        = "stale"
	routeMismatch     = "mismatch"
)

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

// route examines a project's address on the one running server, which may be nil.
func (l *Launcher) route(ctx context.Context, e entry, server *Service) Route {
	port := l.port
	if server != nil {
		port = server.Port
	}
	route := Route{URL: text.Opt(origin(e.host(), port) + "/")}
	switch {
	case l.open(e) == nil:
		route.Status = routeStale
	case server == nil:
		route.Status = statusStopped
	case server.instance.verify(ctx, e.host(), e.ProjectID) != nil:
		route.Status = routeMismatch
	default:
		route.Status = statusReady
	}
	return route
}

// Diagnose looks at every server and at the project's address. It starts and stops nothing.
func (l *Launcher) Diagnose(ctx context.Context, p *project.Project) (*Diagnosis, error) {
	services, err := l.services(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := l.registered()
	if err != nil {
		return nil, err
	}
	status, only := overall(services)
	route := Route{Status: routeUnregistered}
	if i := indexOfProject(entries, p); i >= 0 {
		route = l.route(ctx, entries[i], only)
	}
	if status == statusReady && route.Status == routeMismatch {
		status = "named-mismatch"
	}
	diagnosis := &Diagnosis{
		ExpectedRuntime:   l.runtime,
		WorkbenchState:    status,
		WorkbenchURL:      route.URL,
		MigrationRequired: only == nil && status != statusStopped,
		MigrationPlan:     []Migration{},
	}
	diagnosis.Runtime.Status = status
	diagnosis.Runtime.Services = services
	diagnosis.Runtime.Named = route
	diagnosis.Runtime.Registry = l.dir.Abs(registryFile)
	diagnosis.Runtime.Notice = l.portNotice(ctx, status, only)
	if diagnosis.MigrationRequired {
		diagnosis.MigrationPlan = migrationPlan(services, status)
	}
	return diagnosis, nil
}

// migrationPlan lists the servers that stand in the way. A ready one does so only as a duplicate.
func migrationPlan(services []Service, overallStatus string) []Migration {
	plan := []Migration{}
	for _, service := range services {
		isReady := service.Status == statusReady
		if service.Status == statusStopped || isReady && overallStatus != statusDuplicate {
			continue
		}
		step := Migration{RetireKey: text.Opt(service.RetireKey), Reason: service.Status}
		if isReady {
			step.Reason = statusDuplicate
		}
		if service.RetireKey == "" {
			step.Next = "comet cannot read " + service.StateFile + "; look at it, and move it away"
		} else {
			step.Next = "comet workbench migrate --retire " + service.RetireKey
		}
		plan = append(plan, step)
	}
	return plan
}

func (l *Launcher) portNotice(ctx context.Context, status string, only *Service) string {
	if only != nil {
		return l.otherPortNotice(only.Port)
	}
	if status == statusStopped && l.portTaken(ctx) {
		const notice = "Port %d is another program's. comet will leave it alone, and take the next free one."
		return fmt.Sprintf(notice, l.port)
	}
	return ""
}

// portTaken tries the port itself, rather than talk to whoever has it.
func (l *Launcher) portTaken(ctx context.Context) bool {
	listener, err := httpapi.Listen(ctx, l.port)
	if err != nil {
		return true
	}
	_ = listener.Close()
	return false
}
