package hosts

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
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

// setSkills makes comet's pages in a host's folder exactly the wanted ones.
func (w *Work) setSkills(folder string, wanted map[string]string, result *Result) error {
	names, err := presentPages(w.project.Root, folder)
	if err != nil {
		return err
	}
	for name := range wanted {
		names = append(names, name)
	}
	slices.Sort(names)
	editsBefore := len(w.edits)
	for _, name := range slices.Compact(names) {
		page := path.Join(folder, name)
		file, err := read(w.project, page)
		if err != nil {
			return err
		}
		switch content := text.LF(string(file.Text)); {
		case content == wanted[name]:
		case content == "" || strings.Contains(content, ownership):
			w.stage(file, wanted[name])
		case wanted[name] != "":
			result.Issues = append(result.Issues, pageKept(page))
		}
	}
	if len(w.edits) > editsBefore {
		result.Changed = append(result.Changed, folder)
	}
	return nil
}

func pageKept(page string) fault.Issue {
	return fault.Issue{
		Code:        "SKILL_KEPT",
		Warning:     true,
		Path:        page,
		Message:     "comet did not write this page, and left it",
		Remediation: "To get comet's own, delete it and run `comet update`.",
	}
}

// presentPages lists the pages that comet may have written, in this release or an earlier one.
func presentPages(root files.Dir, folder string) (names []string, err error) {
	skills, err := root.List(folder)
	if err != nil {
		return nil, err
	}
	for _, skill := range skills {
		namedAsComets := skill.Name() == "comet" || strings.HasPrefix(skill.Name(), "comet-")
		if !skill.IsDir() || !namedAsComets {
			continue
		}
		pages, err := root.List(path.Join(folder, skill.Name()))
		if err != nil {
			return nil, err
		}
		for _, page := range pages {
			if page.Type().IsRegular() && path.Ext(page.Name()) == ".md" {
				names = append(names, skill.Name()+"/"+page.Name())
			}
		}
	}
	return names, nil
}
