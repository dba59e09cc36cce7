package launcher

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/httpapi"
)

const (
	instancesDir = "instances"
	sparePorts   = 20
)

// state is what a running server writes of itself. It also holds a lock of the
// same name, which tells a live server from a reused process ID.
type state struct {
	httpapi.Identity
	Port   int    `json:"port"`
	Secret string `json:"secret"`
}

func (l *Launcher) stateFile(instance string) string { return instancesDir + "/" + instance + ".json" }

func (l *Launcher) aliveLock(instance string) *flock.Flock {
	return flock.New(l.dir.Abs(instancesDir + "/" + instance + ".lock"))
}

func (l *Launcher) alive(instance string) bool {
	if !l.dir.Exists(instancesDir + "/" + instance + ".lock") {
		return false
	}
	lock := l.aliveLock(instance)
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

func (l *Launcher) forget(instance string) {
	_ = os.Remove(l.dir.Abs(l.stateFile(instance)))
	_ = os.Remove(l.aliveLock(instance).Path())
}

// ServeAll is the shared server's process. If its port is taken it leaves that program alone and takes the next.
func (l *Launcher) ServeAll(ctx context.Context) error {
	listener, err := httpapi.Listen(ctx, l.port)
	for next := l.port + 1; err != nil && next <= l.port+sparePorts; next++ {
		listener, err = httpapi.Listen(ctx, next)
	}
	if err != nil {
		return err
	}
	defer listener.Close()
	own := state{httpapi.NewIdentity(l.runtime.BuildID), httpapi.Port(listener), rand.Text()}
	lock := l.aliveLock(own.Instance)
	if err := cmp.Or(os.MkdirAll(l.dir.Abs(instancesDir), 0o700), lock.Lock()); err != nil {
		return err
	}
	defer func() {
		_ = lock.Close()
		l.forget(own.Instance)
	}()
	if err := l.dir.Replace(l.stateFile(own.Instance), []byte(text.Encode(own))); err != nil {
		return err
	}
	return (&httpapi.Shared{Identity: own.Identity, Secret: own.Secret, Find: l.find}).Serve(ctx, listener)
}

// Service is one server that has left a state file.
type Service struct {
	// Status is ready, upgrade-required, legacy (another protocol), unknown (it does not answer as itself) or stopped.
	Status    string `json:"status"`
	RetireKey string `json:"retireKey,omitempty"`
	Port      int    `json:"port,omitempty"`
	BuildID   string `json:"buildId,omitempty"`
	StateFile string `json:"stateFile"`

	state state
}

// services examines every state file, and starts or stops nothing.
func (l *Launcher) services(ctx context.Context) ([]Service, error) {
	entries, err := l.dir.List(instancesDir)
	found := []Service{}
	for _, entry := range entries {
		instance, isState := strings.CutSuffix(entry.Name(), ".json")
		raw, _ := l.dir.Read(l.stateFile(instance), files.MaxSettings)
		if !isState || raw == nil {
			continue
		}
		s := Service{Status: "unknown", StateFile: l.dir.Abs(l.stateFile(instance))}
		if json.Unmarshal(raw, &s.state) == nil && s.state.Instance == instance && s.state.PID > 0 {
			s.Status, s.RetireKey, s.Port, s.BuildID = l.examine(ctx, s.state), fmt.Sprintf("%d:%s", s.state.PID, instance), s.state.Port, s.state.BuildID
		}
		found = append(found, s)
	}
	return found, err
}

func (l *Launcher) examine(ctx context.Context, s state) string {
	if !l.alive(s.Instance) {
		return "stopped"
	}
	var answer httpapi.Identity
	switch err := s.ask(ctx, http.MethodGet, "127.0.0.1", httpapi.HealthPath, &answer); {
	case err != nil || answer.Instance != s.Instance:
		return "unknown"
	case !answer.Offers(l.runtime):
		return "legacy"
	case answer.RuntimeSchema < l.runtime.RuntimeSchema:
		return "upgrade-required"
	}
	return "ready"
}

// ask calls the server on loopback, whatever the host name would resolve to.
func (s state) ask(ctx context.Context, method, host, path string, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	port := fmt.Sprint(s.Port)
	request, err := http.NewRequestWithContext(ctx, method, "http://"+net.JoinHostPort("127.0.0.1", port)+path, nil)
	if err != nil {
		return err
	}
	if request.Host = net.JoinHostPort(host, port); method == http.MethodPost {
		request.Header.Set("Authorization", "Bearer "+s.Secret)
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) // no proxy, no redirects
	if err != nil {
		return fault.New("UNAVAILABLE", "the workbench does not answer: %v", err).Hint("Run `comet workbench --diagnose`.")
	}
	defer response.Body.Close()
	raw, err := files.ReadAll("the workbench's answer", response.Body, files.MaxSettings)
	var refusal struct{ Error *fault.Error }
	if json.Unmarshal(raw, &refusal) == nil && refusal.Error != nil {
		return refusal.Error
	}
	if err != nil || response.StatusCode != http.StatusOK || json.Unmarshal(raw, answer) != nil {
		return fault.New("UNAVAILABLE", "the program on port %d is not a comet workbench", s.Port).Hint("Run `comet workbench --diagnose`.")
	}
	return nil
}

// overall sums up the servers as one status, and returns the one to use if there is exactly one.
func overall(services []Service) (status string, only *Service) {
	status = "stopped"
	for i, s := range services {
		switch {
		case s.Status == "stopped":
		case s.Status == "unknown" || s.Status == "legacy":
			return s.Status, nil
		case only != nil:
			return "duplicate", nil
		default:
			status, only = s.Status, &services[i]
		}
	}
	return status, only
}

// awaitEnd waits for a server to end by itself. It never escalates.
func (l *Launcher) awaitEnd(instance string) error {
	for deadline := time.Now().Add(15 * time.Second); l.alive(instance); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fault.New("STOP_FAILED", "the workbench has not ended").Hint("Look at it with `comet workbench --diagnose`; comet does not force it.")
		}
	}
	l.forget(instance)
	return nil
}
