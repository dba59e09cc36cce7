package launcher

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/text"
	"comet/httpapi"
)

const serverLog = "server.log"

// Launched is a project's running workbench.
type Launched struct {
	// Origin is its address, without a path.
	Origin string `json:"-"`
	// Source is started or reused.
	Source string `json:"source"`
	httpapi.Runtime
	Notice string `json:"notice,omitempty"`
}

// Launch registers the project, starts or reuses the server, and verifies that the address leads to both.
func (l *Launcher) Launch(ctx context.Context, p *project.Project, name string, direct bool) (*Launched, error) {
	lock, err := l.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	registered, err := l.register(p, name)
	if err != nil {
		return nil, err
	}
	server, source, err := l.ensureRunning(ctx)
	if err != nil {
		return nil, err
	}
	launched := &Launched{Source: source, Runtime: server.Runtime}
	host := registered.host()
	if direct {
		host = loopback
		server.Port, err = server.openDirect(ctx, registered.Name)
		if err != nil {
			return nil, err
		}
	} else {
		launched.Notice = l.otherPortNotice(server.Port)
	}
	launched.Origin = origin(host, server.Port)
	return launched, server.verify(ctx, host, p.ID())
}

func origin(host string, port int) string { return fmt.Sprintf("http://%s:%d", host, port) }

func (l *Launcher) otherPortNotice(port int) string {
	if l.port == 0 || port == l.port {
		return ""
	}
	const notice = "The workbench is on port %d, because another program had %d; comet left it alone."
	return fmt.Sprintf(notice, port, l.port)
}

func needsMigration(status string) error {
	return fault.New("ALREADY_RUNNING", "comet will not go on beside a workbench that is %s", status).
		Hint("Run `comet workbench --diagnose`, and follow its migrationPlan.")
}

func (l *Launcher) ensureRunning(ctx context.Context) (server instance, source string, err error) {
	services, err := l.services(ctx)
	if err != nil {
		return instance{}, "", err
	}
	for _, service := range services {
		if service.Status == statusStopped {
			l.forget(service.instance.Instance)
		}
	}
	switch status, only := overall(services); status {
	case statusReady:
		return only.instance, "reused", nil
	case statusUpgradeRequired: // an older comet of ours, which is asked, and may refuse for a draft's sake
		if err := l.stop(ctx, only.instance); err != nil {
			return instance{}, "", err
		}
	case statusStopped:
	default:
		return instance{}, "", needsMigration(status)
	}
	server, err = l.start(ctx)
	return server, "started", err
}

func (l *Launcher) start(ctx context.Context) (instance, error) {
	self, err := os.Executable()
	if err != nil {
		return instance{}, startFailed(err)
	}
	log, err := os.Create(l.dir.Abs(serverLog))
	if err != nil {
		return instance{}, startFailed(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(context.WithoutCancel(ctx), self, "serve", "--all")
	cmd.Dir = string(l.dir)
	cmd.Env = l.serverEnvironment()
	cmd.Stdout, cmd.Stderr = log, log
	ended, err := startDetached(cmd)
	if err != nil {
		return instance{}, startFailed(err)
	}
	return l.awaitReady(ctx, cmd.Process.Pid, ended)
}

// serverEnvironment leaves out this caller's own overrides, since the server serves every project.
func (l *Launcher) serverEnvironment() []string {
	isOverride := func(variable string) bool { return strings.HasPrefix(variable, "COMET_") }
	return append(slices.DeleteFunc(os.Environ(), isOverride), fmt.Sprint("COMET_WORKBENCH_PORT=", l.port))
}

// startDetached starts a process that outlives this one, and returns a channel that tells of its end.
func startDetached(cmd *exec.Cmd) (<-chan error, error) {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	return ended, nil
}

func (l *Launcher) awaitReady(ctx context.Context, pid int, ended <-chan error) (instance, error) {
	deadline := time.After(30 * time.Second)
	for {
		services, _ := l.services(ctx) // a lasting failure ends at the deadline
		for _, service := range services {
			if service.Status == statusReady && service.instance.PID == pid {
				return service.instance, nil
			}
		}
		select {
		case exit := <-ended:
			output, _ := l.dir.Read(serverLog, files.MaxSettings)
			lastWords := text.Clip(text.OneLine(string(output)), 400)
			return instance{}, startFailed(cmp.Or(lastWords, fmt.Sprint(exit)))
		case <-deadline:
			return instance{}, startFailed("it does not answer")
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func startFailed(reason any) error {
	return fault.New("START_FAILED", "the workbench did not start: %v", reason).
		Hint("Use `comet serve`, which runs in the foreground; a sandbox may forbid both.")
}
