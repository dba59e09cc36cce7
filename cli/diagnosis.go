package cli

import (
	"cmp"
	"path/filepath"
	"time"

	"comet/cli/hooks"
	"comet/cli/hosts"
	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow"
)

type logCmd struct {
	Name  string `arg:"" optional:"" help:"Only this change."`
	Kind  string `placeholder:"KIND" help:"Only this kind, such as check or change.transition."`
	Limit int    `default:"30" help:"How many of the newest records, up to 10000."`
}

type history struct {
	Records []store.Event `json:"records"`
}

func (cmd *logCmd) run(c *call) (*reply, error) {
	if cmd.Limit < 1 || cmd.Limit > 10_000 {
		return nil, c.usage("--limit must be from 1 to 10000")
	}
	return onChange(c, func(s *workflow.Service) (*history, error) {
		events, err := s.History(c.ctx, cmd.Name, store.Filter{Kind: cmd.Kind, Limit: cmd.Limit})
		if err != nil {
			return nil, err
		}
		return &history{events}, nil
	}, func(h *history) string {
		rows := make([][]string, len(h.Records))
		for i, event := range h.Records {
			at, _ := time.Parse(time.RFC3339, event.At)
			rows[i] = []string{at.Local().Format(time.DateTime), cmp.Or(string(event.Change), event.Kind), event.Summary}
		}
		return cmp.Or(columns(rows), "The journal has no such record yet.")
	})
}

type doctorCmd struct {
	Fix bool `help:"Mend what is certain, and nothing else."`
}

type diagnosis struct {
	Healthy bool                   `json:"healthy"`
	Checks  []workflow.Examination `json:"checks"`
	Issues  []fault.Issue          `json:"issues"`
}

func (cmd *doctorCmd) run(c *call) (*reply, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	d := diagnosis{Checks: workflow.Examine(c.ctx, db, c.project, c.actor(), cmd.Fix), Issues: []fault.Issue{}}
	d.Checks = append(d.Checks, examineHosts(c.project))
	var out []string
	for _, check := range d.Checks {
		d.Issues = append(d.Issues, check.Issues...)
		line := "✓ " + check.Name
		if len(fault.Blocking(check.Issues)) > 0 {
			line = "✗ " + check.Name
		}
		if check.Detail != "" {
			line += ": " + check.Detail
		}
		for _, fixed := range check.Fixed {
			line += "\n  ✓ " + fixed
		}
		out = append(out, line, describeIssues(check.Issues))
	}
	blocking := fault.Blocking(d.Issues)
	if d.Healthy = len(blocking) == 0; !d.Healthy {
		err = fault.New("UNHEALTHY", "doctor found %s", text.Count(len(blocking), "problem")).
			Hint("%s", blocking[0].Remediation)
	}
	return &reply{data: d, text: lines(out...)}, err
}

func examineHosts(p *project.Project) workflow.Examination {
	examined := workflow.Examination{Name: "hosts"}
	examined.Detail, examined.Issues = hosts.Examine(p)
	for _, name := range hosts.Installed(p) {
		description, _ := host.Named(name)
		runs, failures := hooks.LastRuns(p, description)
		examined.Detail += "\n  " + runs
		examined.Issues = append(examined.Issues, failures...)
	}
	return examined
}

type backupFiles struct {
	File string `json:"file"`
	// Previous is where a restore saved what it replaced.
	Previous string `json:"previous,omitempty"`
}

// fromCwd resolves a path against the caller's folder, which --root may have set.
func fromCwd(c *call, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.project.Cwd, name)
}

type backupCmd struct {
	File string `arg:"" help:"The new file."`
}

func (cmd *backupCmd) run(c *call) (*reply, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	path := fromCwd(c, cmd.File)
	if err := db.Backup(c.ctx, path); err != nil {
		return nil, err
	}
	undo := "To bring it back: " + text.Command("comet", "restore", path)
	return &reply{data: backupFiles{File: path}, text: lines("Wrote "+path+".", undo)}, nil
}

type restoreCmd struct {
	File string `arg:"" help:"A file written by 'comet backup'."`
}

func (cmd *restoreCmd) run(c *call) (*reply, error) {
	// Opening refuses a folder that is no project. A damaged database is what restore is for.
	if _, err := c.database(); err != nil && !fault.Is(err, "DATABASE_DAMAGED") {
		return nil, err
	}
	c.close()
	c.db = nil
	result := backupFiles{File: fromCwd(c, cmd.File)}
	var err error
	if result.Previous, err = store.Restore(c.ctx, c.project, c.actor(), result.File); err != nil {
		return nil, err
	}
	return &reply{data: result, text: "Restored " + result.File + ". What it replaced is saved as " + result.Previous +
		".\nNext: see whether files have moved on since the backup.\n  $ comet doctor"}, nil
}
