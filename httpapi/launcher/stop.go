package launcher

import (
	"context"
	"time"

	"comet/engine/fault"
)

// Stop ends the server, for all projects, and reports whether one was running.
func (l *Launcher) Stop(ctx context.Context) (bool, error) {
	lock, err := l.lock(ctx)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	services, err := l.services(ctx)
	if err != nil {
		return false, err
	}
	status, only := overall(services)
	if status == statusStopped {
		return false, nil
	}
	if only == nil {
		return false, needsMigration(status)
	}
	return true, l.stop(ctx, only.instance)
}

func (l *Launcher) stop(ctx context.Context, server instance) error {
	if err := server.askToStop(ctx); err != nil {
		return err
	}
	return l.awaitEnd(server.Instance)
}

// Retire asks exactly the servers with these pid:instance keys to end, after
// backUp has succeeded. If any key no longer matches, it touches none.
func (l *Launcher) Retire(ctx context.Context, keys []string, backUp func() error) error {
	lock, err := l.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	services, err := l.services(ctx)
	if err != nil {
		return err
	}
	var servers []instance
	for _, key := range keys {
		server, err := runningWithKey(services, key)
		if err != nil {
			return err
		}
		servers = append(servers, server)
	}
	if err := backUp(); err != nil {
		return err
	}
	for _, server := range servers {
		if err := l.retire(ctx, server); err != nil {
			return err
		}
	}
	return nil
}

func runningWithKey(services []Service, key string) (instance, error) {
	for _, service := range services {
		if key != "" && service.RetireKey == key && service.Status != statusStopped {
			return service.instance, nil
		}
	}
	return instance{}, fault.New("NOT_FOUND", "no running workbench has the key %q", key).
		Hint("Take the keys from `comet workbench --diagnose`. Nothing was ended.")
}

func (l *Launcher) retire(ctx context.Context, server instance) error {
	if l.alive(server.Instance) {
		if err := server.terminate(ctx); err != nil {
			return fault.New("STOP_FAILED", "cannot ask process %d to end: %v", server.PID, err).
				Hint("End it yourself; comet does not force it.")
		}
	}
	return l.awaitEnd(server.Instance)
}

// awaitEnd waits for a server to end by itself. It never escalates.
func (l *Launcher) awaitEnd(instanceID string) error {
	deadline := time.Now().Add(15 * time.Second)
	for l.alive(instanceID) {
		if time.Now().After(deadline) {
			return fault.New("STOP_FAILED", "the workbench has not ended").
				Hint("Look at it with `comet workbench --diagnose`; comet does not force it.")
		}
		time.Sleep(20 * time.Millisecond)
	}
	l.forget(instanceID)
	return nil
}
