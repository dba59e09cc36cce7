package hookcall

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/project"
	"comet/engine/text"
)

// Each run of a hook is noted as the time of a file beside the database, which most hooks never open.

// failureNote names the file that holds a host's last failure.
const failureNote = "failure"

func notePath(p *project.Project, hostName, name string) string {
	return filepath.Join(p.DBPath+".hooks", hostName+"."+name)
}

// noteRun is only for `comet doctor`, so nothing depends on its success.
func noteRun(p *project.Project, hostName string, event host.Event, failure error) {
	path, now := notePath(p, hostName, string(event)), time.Now()
	if err := os.Chtimes(path, now, now); errors.Is(err, fs.ErrNotExist) {
		_ = os.Mkdir(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, nil, 0o600)
	}
	if failure != nil {
		cause := string(event) + ": " + text.Clip(text.OneLine(failure.Error()), 300)
		_ = os.WriteFile(notePath(p, hostName, failureNote), []byte(cause), 0o600)
	}
}

// LastRuns says when each of a host's hooks last ran in this clone, and warns of a failure within the last day.
func LastRuns(p *project.Project, h host.Description) (string, []fault.Issue) {
	var runs []string
	for _, event := range host.Events() {
		if note, err := os.Stat(notePath(p, h.Name, string(event))); err == nil {
			runs = append(runs, "\n    "+note.ModTime().Format(time.DateTime)+"  "+string(event))
		}
	}
	if runs == nil {
		return "No hook of " + h.Title + " has run in this clone, so nothing is checked there yet. " + h.Activate, nil
	}
	return "The hooks of " + h.Title + " last ran:" + strings.Join(runs, ""), lastFailure(p, h)
}

func lastFailure(p *project.Project, h host.Description) []fault.Issue {
	path := notePath(p, h.Name, failureNote)
	note, err := os.Stat(path)
	if err != nil || time.Since(note.ModTime()) > 24*time.Hour {
		return nil
	}
	cause, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	when := note.ModTime().Format(time.DateTime)
	return []fault.Issue{{
		Code:        "HOOK_FAILED",
		Warning:     true,
		Message:     "a step in " + h.Title + " went unchecked at " + when + ", in " + string(cause),
		Remediation: "If comet could not read the host's input, install a newer comet and run `comet update`.",
	}}
}
