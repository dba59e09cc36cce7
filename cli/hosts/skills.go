package hosts

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

//go:embed skills
var embedded embed.FS

// ownership ends each installed page. A page without it is the user's, and is left alone.
const ownership = "<!-- comet update rewrites this page; delete this line to keep your edits -->"

// Pages returns the skills as they are installed, by their paths below a host's skills folder.
func Pages() map[string]string {
	names, _ := fs.Glob(embedded, "skills/*/*.md")
	pages := map[string]string{}
	for _, name := range names {
		content, _ := embedded.ReadFile(name)
		pages[strings.TrimPrefix(name, "skills/")] = text.LF(string(content)) + "\n" + ownership + "\n"
	}
	return pages
}

func (w *Work) addSkills(h host, result *Result) error { return w.setSkills(h, Pages(), result) }

func (w *Work) removeSkills(h host, result *Result) error { return w.setSkills(h, nil, result) }

// setSkills makes comet's pages in a host's folder exactly the wanted ones.
func (w *Work) setSkills(h host, wanted map[string]string, result *Result) error {
	names, err := w.presentPages(h)
	if err != nil {
		return err
	}
	for name := range wanted {
		names = append(names, name)
	}
	slices.Sort(names)
	before := len(w.edits)
	for _, name := range slices.Compact(names) {
		file, err := read(w.project, path.Join(h.skills, name))
		if err != nil {
			return err
		}
		switch content := text.LF(string(file.Text)); {
		case content == wanted[name]:
		case content == "" || strings.Contains(content, ownership):
			w.stage(file, wanted[name])
		case wanted[name] != "":
			result.Issues = append(result.Issues, fault.Issue{Code: "SKILL_KEPT", Warning: true, Path: path.Join(h.skills, name),
				Message: "comet did not write this page, and left it", Remediation: "To get comet's own, delete it and run `comet update`."})
		}
	}
	if len(w.edits) > before {
		result.Changed = append(result.Changed, h.skills)
	}
	return nil
}

// presentPages lists the pages that comet may have written, in this release or an earlier one.
func (w *Work) presentPages(h host) (names []string, err error) {
	skills, err := w.project.Root.List(h.skills)
	for _, skill := range skills {
		if !skill.IsDir() || skill.Name() != "comet" && !strings.HasPrefix(skill.Name(), "comet-") {
			continue
		}
		pages, err := w.project.Root.List(path.Join(h.skills, skill.Name()))
		if err != nil {
			return nil, err
		}
		for _, page := range pages {
			if page.Type().IsRegular() && path.Ext(page.Name()) == ".md" {
				names = append(names, skill.Name()+"/"+page.Name())
			}
		}
	}
	return names, err
}
