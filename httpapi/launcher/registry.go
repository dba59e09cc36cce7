package launcher

import (
	"cmp"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/text"
)

const (
	registryFile  = "projects.json"
	maxNameLength = 50
)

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

func (e entry) host() string { return e.Name + ".localhost" }

func indexOfName(entries []entry, name string) int {
	return slices.IndexFunc(entries, func(e entry) bool { return e.Name == name })
}

func indexOfProject(entries []entry, p *project.Project) int {
	return slices.IndexFunc(entries, func(e entry) bool { return e.ProjectID == p.ID() })
}

// registered lists the projects. Beside an error it returns those that it could read.
func (l *Launcher) registered() ([]entry, error) {
	raw, err := l.dir.Read(registryFile, files.MaxSettings)
	if err != nil || raw == nil {
		return nil, err
	}
	var r registry
	err = text.JSON(l.dir.Abs(registryFile), raw, &r)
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

// find returns the project with a name, or nil. A fault elsewhere in the registry does not take it offline.
func (l *Launcher) find(name string) (*project.Project, error) {
	entries, err := l.registered()
	if i := indexOfName(entries, name); i >= 0 {
		return l.open(entries[i]), nil
	}
	return nil, err
}

// dnsLabel turns a name into one label of a host name.
func dnsLabel(name string) string {
	isSeparator := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	words := strings.FieldsFunc(strings.ToLower(name), isSeparator)
	label := strings.Join(words, "-")
	label = label[:min(len(label), maxNameLength)]
	return strings.TrimRight(label, "-")
}

// register returns the project's entry, giving it one first. wantedName may be "".
func (l *Launcher) register(p *project.Project, wantedName string) (entry, error) {
	entries, err := l.registered()
	if err != nil {
		return entry{}, err
	}
	if wantedName != dnsLabel(wantedName) {
		return entry{}, fault.New("INVALID_ARGUMENT", "%q cannot be a host name", wantedName).
			Hint("Use up to 50 lower-case letters, digits and single hyphens.")
	}
	own := entry{ProjectID: p.ID(), Name: wantedName, Root: string(p.MainRoot()), Database: p.DBPath}
	if i := indexOfProject(entries, p); i >= 0 {
		own.Name = cmp.Or(wantedName, entries[i].Name)
		if own == entries[i] {
			return own, nil
		}
		entries = slices.Delete(entries, i, i+1)
	}
	suffix := own.ProjectID[len(own.ProjectID)-6:]
	own.Name = cmp.Or(own.Name, dnsLabel(p.Name()), "project-"+suffix)
	if i := indexOfName(entries, own.Name); i >= 0 {
		switch holder := entries[i]; {
		case l.open(holder) == nil: // it was moved or deleted, which frees its name
			entries = slices.Delete(entries, i, i+1)
		case wantedName != "":
			return entry{}, fault.New("PROJECT_NAME_CONFLICT", "%s is the name of %s", wantedName, holder.Root).
				Hint("Choose another --name.")
		default:
			own.Name += "-" + suffix
		}
	}
	content := text.Indent(registry{Version: 1, Projects: append(entries, own)})
	return own, l.dir.Replace(registryFile, []byte(content))
}
