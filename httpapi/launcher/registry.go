// Package launcher starts, finds and stops the one workbench process of a user,
// and keeps the list of the projects that it serves. It never ends a process
// unless asked to by that process's exact name.
package launcher

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/text"
	"comet/httpapi"
)

const (
	defaultPort  = 1355
	registryFile = "projects.json"
)

// Launcher works in ~/.comet/workbench.
type Launcher struct {
	dir     files.Dir
	port    int
	runtime httpapi.Runtime
	getenv  func(string) string
}

// New returns the user's Launcher. COMET_WORKBENCH_PORT chooses another port than 1355.
func New(getenv func(string) string, version string) (*Launcher, error) {
	home := project.Home(getenv)
	port, err := strconv.ParseUint(cmp.Or(getenv("COMET_WORKBENCH_PORT"), strconv.Itoa(defaultPort)), 10, 16)
	if home == "" || err != nil {
		return nil, fault.New("CONFIG_INVALID", "HOME is not set, or COMET_WORKBENCH_PORT is not a port").Hint("Correct it, or use `comet serve`.")
	}
	return &Launcher{files.Dir(filepath.Join(home, ".comet", "workbench")), int(port), httpapi.ThisRuntime(version), getenv}, nil
}

// lock makes launches take turns, so that two at once give one server.
func (l *Launcher) lock(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(l.dir.Abs("launch.lock"))
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	err := os.MkdirAll(l.dir.Abs(instancesDir), 0o700)
	if err == nil {
		_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	}
	if err != nil {
		return nil, fault.New("START_FAILED", "cannot take the launch lock: %v", err).At(string(l.dir), 0).Hint("Check that the folder is writable, or use `comet serve`.")
	}
	return lock, nil
}

// entry is a registered project. Its name stays reserved while the workbench is stopped.
type entry struct {
	ProjectID string `json:"projectId"`
	Name      string `json:"name"`
	Root      string `json:"root"`
	Database  string `json:"database"`
}

type registry struct {
	Version  int     `json:"version"`
	Projects []entry `json:"projects"`
}

func (l *Launcher) registered() ([]entry, error) {
	var r registry
	raw, err := l.dir.Read(registryFile, files.MaxSettings)
	if raw != nil {
		err = text.JSON(l.dir.Abs(registryFile), raw, &r)
	}
	return r.Projects, err
}

// open returns the entry's project, or nil if it is gone.
func (l *Launcher) open(e entry) *project.Project {
	p, err := project.Find(e.Root, func(name string) string {
		if name == "COMET_DB" {
			return e.Database
		}
		return l.getenv(name)
	})
	if err != nil || p.Dir() != e.Root || !p.HasDatabase() {
		return nil
	}
	return p
}

func (l *Launcher) find(name string) (*project.Project, error) {
	entries, err := l.registered()
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.Name == name }); i >= 0 {
		return l.open(entries[i]), nil
	}
	return nil, err
}

// label turns a name into one DNS label.
func label(name string) string {
	joined := strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "-")
	return strings.TrimRight(joined[:min(len(joined), 50)], "-")
}

// register returns the project's name, giving it one first. wanted may be "".
func (l *Launcher) register(p *project.Project, wanted string) (string, error) {
	entries, err := l.registered()
	if err != nil {
		return "", err
	}
	if wanted != label(wanted) {
		return "", fault.New("INVALID_ARGUMENT", "%q cannot be a host name", wanted).Hint("Use up to 50 lower-case letters, digits and single hyphens.")
	}
	own := entry{ProjectID: p.ID(), Name: wanted, Root: string(p.MainRoot()), Database: p.DBPath}
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.ProjectID == own.ProjectID }); i >= 0 {
		if own.Name = cmp.Or(wanted, entries[i].Name); own == entries[i] {
			return own.Name, nil
		}
		entries = slices.Delete(entries, i, i+1)
	}
	suffix := own.ProjectID[len(own.ProjectID)-6:]
	own.Name = cmp.Or(own.Name, label(p.Name()), "project-"+suffix)
	switch i := slices.IndexFunc(entries, func(e entry) bool { return e.Name == own.Name }); {
	case i < 0:
	case l.open(entries[i]) == nil: // it was moved or deleted, which frees its name
		entries = slices.Delete(entries, i, i+1)
	case wanted != "":
		return "", fault.New("PROJECT_NAME_CONFLICT", "%s is the name of %s", wanted, entries[i].Root).Hint("Choose another --name.")
	default:
		own.Name += "-" + suffix
	}
	return own.Name, l.dir.Replace(registryFile, []byte(text.Indent(registry{1, append(entries, own)})))
}
