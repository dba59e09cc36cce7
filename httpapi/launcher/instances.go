package launcher

import (
	"context"
	"crypto/rand"
	"net"
	"os"

	"github.com/gofrs/flock"

	"comet/engine/text"
	"comet/httpapi"
)

const (
	instancesDir = "instances"
	sparePorts   = 20
)

// instance is what a running server writes of itself, in its state file. It also holds
// a lock of the same name, which tells a live server from a reused process ID.
type instance struct {
	httpapi.Identity
	Port   int    `json:"port"`
	Secret string `json:"secret"`
}

func stateFile(instanceID string) string { return instancesDir + "/" + instanceID + ".json" }

func lockFile(instanceID string) string { return instancesDir + "/" + instanceID + ".lock" }

func (l *Launcher) alive(instanceID string) bool {
	if !l.dir.Exists(lockFile(instanceID)) {
		return false
	}
	lock := flock.New(l.dir.Abs(lockFile(instanceID)))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func (l *Launcher) forget(instanceID string) {
	_ = os.Remove(l.dir.Abs(stateFile(instanceID)))
	_ = os.Remove(l.dir.Abs(lockFile(instanceID)))
}

// ServeAll is the shared server's process. If its port is taken it leaves that program alone and takes the next.
func (l *Launcher) ServeAll(ctx context.Context) error {
	listener, err := l.listenOnFreePort(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	identity := httpapi.NewIdentity(l.runtime.BuildID)
	own := instance{Identity: identity, Port: httpapi.Port(listener), Secret: rand.Text()}
	if err := os.MkdirAll(l.dir.Abs(instancesDir), 0o700); err != nil {
		return err
	}
	lock := flock.New(l.dir.Abs(lockFile(own.Instance)))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() {
		_ = lock.Close()
		l.forget(own.Instance)
	}()
	if err := l.dir.Replace(stateFile(own.Instance), []byte(text.Encode(own))); err != nil {
		return err
	}
	server := &httpapi.Shared{Identity: identity, Secret: own.Secret, Find: l.find}
	return server.Serve(ctx, listener)
}

func (l *Launcher) listenOnFreePort(ctx context.Context) (net.Listener, error) {
	for port := l.port; ; port++ {
		listener, err := httpapi.Listen(ctx, port)
		if err == nil || port == l.port+sparePorts {
			return listener, err
		}
	}
}
