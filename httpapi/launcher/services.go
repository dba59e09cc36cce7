package launcher

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"comet/engine/files"
)

// The statuses of a server. A Route is also ready or stopped.
const (
	statusReady           = "ready"
	statusStopped         = "stopped"
	statusUpgradeRequired = "upgrade-required"
	statusLegacy          = "legacy"
	statusUnknown         = "unknown"
	statusDuplicate       = "duplicate" // of all servers together
)

// Service is one server that has left a state file.
type Service struct {
	// Status is ready, upgrade-required, legacy (another protocol), unknown (it does not answer as itself) or stopped.
	Status    string `json:"status"`
	RetireKey string `json:"retireKey,omitempty"`
	Port      int    `json:"port,omitempty"`
	BuildID   string `json:"buildId,omitempty"`
	StateFile string `json:"stateFile"`

	instance instance
}

// services examines every state file, and starts or stops nothing.
func (l *Launcher) services(ctx context.Context) ([]Service, error) {
	entries, err := l.dir.List(instancesDir)
	if err != nil {
		return nil, err
	}
	found := []Service{}
	for _, entry := range entries {
		instanceID, isStateFile := strings.CutSuffix(entry.Name(), ".json")
		if !isStateFile {
			continue
		}
		if raw, _ := l.dir.Read(stateFile(instanceID), files.MaxSettings); raw != nil {
			found = append(found, l.describe(ctx, instanceID, raw))
		}
	}
	return found, nil
}

func (l *Launcher) describe(ctx context.Context, instanceID string, state []byte) Service {
	path := l.dir.Abs(stateFile(instanceID))
	var server instance
	if err := json.Unmarshal(state, &server); err != nil || server.Instance != instanceID || server.PID <= 0 {
		return Service{Status: statusUnknown, StateFile: path}
	}
	return Service{
		Status:    l.statusOf(ctx, server),
		RetireKey: fmt.Sprintf("%d:%s", server.PID, instanceID),
		Port:      server.Port,
		BuildID:   server.BuildID,
		StateFile: path,
		instance:  server,
	}
}

func (l *Launcher) statusOf(ctx context.Context, server instance) string {
	if !l.alive(server.Instance) {
		return statusStopped
	}
	answer, err := server.identityAt(ctx, loopback)
	switch {
	case err != nil || answer.Instance != server.Instance:
		return statusUnknown
	case !answer.Offers(l.runtime):
		return statusLegacy
	case answer.RuntimeSchema < l.runtime.RuntimeSchema:
		return statusUpgradeRequired
	}
	return statusReady
}

// overall sums up the servers as one status, and returns the one to use if there is exactly one.
func overall(services []Service) (status string, only *Service) {
	for _, service := range services {
		switch {
		case service.Status == statusStopped:
			continue
		case service.Status == statusUnknown || service.Status == statusLegacy:
			return service.Status, nil
		case only != nil:
			return statusDuplicate, nil
		}
		only = &service
	}
	if only == nil {
		return statusStopped, nil
	}
	return only.Status, only
}
