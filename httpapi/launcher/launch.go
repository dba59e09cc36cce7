package launcher

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/text"
	"comet/httpapi"
)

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
	if name, err = l.register(p, name); err != nil {
		return nil, err
	}
	server, source, err := l.ensureRunning(ctx)
	if err != nil {
		return nil, err
	}
	result, host := &Launched{Source: source, Runtime: server.Runtime, Notice: l.displaced(server.Port)}, name+".localhost"
	if direct {
		var opened httpapi.Direct
		if err := server.ask(ctx, http.MethodPost, "127.0.0.1", httpapi.DirectPath+"?name="+name, &opened); err != nil {
			return nil, err
		}
		host, server.Port, result.Notice = "127.0.0.1", opened.Port, ""
	}
	result.Origin = origin(host, server.Port)
	return result, server.verify(ctx, host, p.ID())
}

func origin(host string, port int) string { return fmt.Sprintf("http://%s:%d", host, port) }

func (l *Launcher) displaced(port int) string {
	if l.port == 0 || port == l.port {
		return ""
	}
	return fmt.Sprintf("The workbench is on port %d, because another program had %d; comet left it alone.", port, l.port)
}

func (s state) verify(ctx context.Context, host, projectID string) error {
	var answer httpapi.Identity
	err := s.ask(ctx, http.MethodGet, host, httpapi.HealthPath, &answer)
	if err == nil && (answer.Instance != s.Instance || answer.ProjectID != projectID) {
		return fault.New("PROJECT_MISMATCH", "%s leads to another project", host).Hint("Run `comet workbench --diagnose`, or choose another --name.")
	}
	return err
}

func needsMigration(status string) error {
	return fault.New("ALREADY_RUNNING", "comet will not go on beside a workbench that is %s", status).Hint("Run `comet workbench --diagnose`, and follow its migrationPlan.")
}

func (l *Launcher) ensureRunning(ctx context.Context) (server state, source string, err error) {
	services, err := l.services(ctx)
	if err != nil {
		return server, "", err
	}
	for _, s := range services {
		if s.Status == "stopped" {
			l.forget(s.state.Instance)
		}
	}
	switch status, only := overall(services); status {
	case "ready":
		return only.state, "reused", nil
	case "upgrade-required": // an older comet of ours, which is asked, and may refuse for a draft's sake
		err = l.stop(ctx, only.state)
	case "stopped":
	default:
		err = needsMigration(status)
	}
	if err == nil {
		server, err = l.start(ctx)
	}
	return server, "started", err
}

func (l *Launcher) start(ctx context.Context) (state, error) {
	failed := func(reason any) (state, error) {
		return state{}, fault.New("START_FAILED", "the workbench did not start: %v", reason).Hint("Use `comet serve`, which runs in the foreground; a sandbox may forbid both.")
	}
	self, err := os.Executable()
	if err != nil {
		return failed(err)
	}
	log, err := os.Create(l.dir.Abs("server.log"))
	if err != nil {
		return failed(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(context.WithoutCancel(ctx), self, "serve", "--all")
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = string(l.dir), log, log, detached()
	// It serves every project, so this caller's own overrides must not follow it.
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "COMET_") }), fmt.Sprint("COMET_WORKBENCH_PORT=", l.port))
	if err := cmd.Start(); err != nil {
		return failed(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for deadline := time.After(30 * time.Second); ; {
		services, _ := l.services(ctx)
		if i := slices.IndexFunc(services, func(s Service) bool { return s.Status == "ready" && s.state.PID == cmd.Process.Pid }); i >= 0 {
			return services[i].state, nil
		}
		select {
		case status := <-ended:
			output, _ := l.dir.Read("server.log", files.MaxSettings)
			return failed(cmp.Or(text.Clip(text.OneLine(string(output)), 400), fmt.Sprint(status)))
		case <-deadline:
			return failed("it does not answer")
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (l *Launcher) stop(ctx context.Context, s state) error {
	if err := s.ask(ctx, http.MethodPost, "127.0.0.1", httpapi.StopPath, new(struct{})); err != nil {
		return err
	}
	return l.awaitEnd(s.Instance)
}

// Stop ends the server, for all projects, and reports whether one was running.
func (l *Launcher) Stop(ctx context.Context) (bool, error) {
	lock, err := l.lock(ctx)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	services, err := l.services(ctx)
	switch status, only := overall(services); {
	case err != nil || status == "stopped":
		return false, err
	case only == nil:
		return false, needsMigration(status)
	default:
		return true, l.stop(ctx, only.state)
	}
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
	targets := make([]state, len(keys))
	for n, key := range keys {
		i := slices.IndexFunc(services, func(s Service) bool { return s.RetireKey == key && key != "" && s.Status != "stopped" })
		if i < 0 {
			return cmp.Or(err, fault.New("NOT_FOUND", "no running workbench has the key %q", key).Hint("Take the keys from `comet workbench --diagnose`. Nothing was ended."))
		}
		targets[n] = services[i].state
	}
	if err := backUp(); err != nil {
		return err
	}
	for _, target := range targets {
		if l.alive(target.Instance) {
			if err := target.terminate(ctx); err != nil {
				return fault.New("STOP_FAILED", "cannot ask process %d to end: %v", target.PID, err).Hint("End it yourself; comet does not force it.")
			}
		}
		if err := l.awaitEnd(target.Instance); err != nil {
			return err
		}
	}
	return nil
}

// OpenBrowser shows a link in the user's browser, or in $BROWSER, and reports whether that seems to have worked.
func OpenBrowser(ctx context.Context, getenv func(string) string, link string) bool {
	argv := map[string][]string{"darwin": {"open"}, "windows": {"rundll32", "url.dll,FileProtocolHandler"}}[runtime.GOOS]
	if chosen := getenv("BROWSER"); chosen != "" || argv == nil {
		argv = []string{cmp.Or(chosen, "xdg-open")}
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), argv[0], append(argv[1:], link)...)
	if cmd.SysProcAttr = detached(); cmd.Start() != nil {
		return false
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err == nil
	case <-time.After(2 * time.Second): // it is the browser itself
		return true
	}
}
