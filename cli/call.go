package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow"
)

// call is one run of one command. It opens what the command asks for, once.
type call struct {
	Process
	globals
	ctx     context.Context
	command *command
	// program is what follows --, for a command that runs one.
	program []string
	// creates lets the command start a project in a folder outside Git that shows no sign of one.
	creates bool

	project *project.Project
	db      *store.DB
}

func (c *call) close() {
	if c.db != nil {
		_ = c.db.Close() // what was committed is already durable
	}
}

func (c *call) findProject() (_ *project.Project, err error) {
	if c.project == nil {
		c.project, err = project.Find(cmp.Or(c.Root, "."), c.Getenv)
	}
	return c.project, err
}

func (c *call) database() (*store.DB, error) {
	p, err := c.findProject()
	if c.db != nil || err != nil {
		return c.db, err
	}
	if !c.creates && !looksLikeProject(p) {
		return nil, fault.New("NOT_A_PROJECT", "%s is neither in a Git repository nor a comet project", p.Root).
			Hint("Go to your project or pass --root; or start one here with `comet init`.")
	}
	c.db, err = store.Open(c.ctx, p)
	return c.db, err
}

func looksLikeProject(p *project.Project) bool {
	return p.Repo != nil || p.InUse() || p.Root.Exists("openspec") || p.Root.Exists("docs/openspec")
}

// identity is who the caller says it is.
func (c *call) identity() sessions.Identity { return sessions.Identify(c.Session, c.Getenv) }

// actor is never the human: that capability exists only in the workbench.
func (c *call) actor() store.Actor {
	return store.Actor{Kind: store.Agent, SessionID: c.identity().ID}
}

// register makes the caller's Session known, for a workflow command that also writes to its map.
func (c *call) register() error {
	_, err := sessions.Register(c.ctx, c.db, c.project, c.identity())
	return err
}

func (c *call) workflow() (*workflow.Service, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	return workflow.New(db, c.project, c.actor())
}

// onChange runs one workflow operation. An operation may refuse and still have a result to show.
func onChange[T any](c *call, operation func(*workflow.Service) (*T, error), describe func(*T) string) (*reply, error) {
	if c.JSON {
		// The encoder reflects over the answer's types once, which another core can do while SQLite reads the schema.
		go text.Encode([]any{(*T)(nil), (*envelope)(nil)})
	}
	service, err := c.workflow()
	if err != nil {
		return nil, err
	}
	result, err := operation(service)
	if result == nil {
		return nil, err
	}
	r := &reply{data: result}
	if located, ok := any(result).(interface{ Where() *workflow.Position }); ok {
		r.position = located.Where()
		if r.position.Change == "" { // it failed before it had a result
			return nil, err
		}
	}
	r.text = describe(result)
	return r, err
}

// interruptible lets Ctrl-C end the command's context instead of the process.
// Short commands do without: they are safe to kill at any instant.
func (c *call) interruptible() (stop func()) {
	c.ctx, stop = signal.NotifyContext(c.ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return stop
}

// childOutput is where a program's standard output goes, so that comet's own stays one JSON value.
func (c *call) childOutput() io.Writer {
	if c.JSON {
		return c.Stderr
	}
	return c.Stdout
}
