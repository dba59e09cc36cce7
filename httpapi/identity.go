package httpapi

import (
	"net/http"
	"os"
	"slices"

	"comet/engine/text"
	"comet/schema"
)

// The routes that a launcher uses. All but HealthPath need the instance's secret.
const (
	HealthPath = "/__comet/health"
	StopPath   = "/__comet/stop"
	DirectPath = "/__comet/direct"
)

// Runtime is what a workbench can do. Compatibility goes by it, not by the version's name.
type Runtime struct {
	Protocol      int      `json:"protocol"`
	RuntimeSchema int      `json:"runtimeSchema"`
	BuildID       string   `json:"buildId"`
	Capabilities  []string `json:"capabilities"`
}

// ThisRuntime describes the running program.
func ThisRuntime(version string) Runtime {
	return Runtime{
		Protocol:      2,
		RuntimeSchema: schema.Version,
		BuildID:       version,
		Capabilities:  []string{"named-host", "direct", "login-link", "stop"},
	}
}

// Offers reports whether r speaks needed's protocol, with all its capabilities.
func (r Runtime) Offers(needed Runtime) bool {
	for _, capability := range needed.Capabilities {
		if !slices.Contains(r.Capabilities, capability) {
			return false
		}
	}
	return r.Protocol == needed.Protocol
}

// Identity is one server process, and for a project's host also that project.
type Identity struct {
	Runtime
	Instance  string `json:"instance"`
	PID       int    `json:"pid"`
	ProjectID string `json:"projectId,omitempty"`
}

// NewIdentity names this process.
func NewIdentity(version string) Identity {
	return Identity{Runtime: ThisRuntime(version), Instance: text.RandomID(16), PID: os.Getpid()}
}

func (i Identity) of(s *site) Identity {
	i.ProjectID = s.Project.ID()
	return i
}

func withHealth(identity Identity, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == HealthPath && r.Method == http.MethodGet {
			writeJSON(w, http.StatusOK, identity)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}
