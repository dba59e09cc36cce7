package hosts

import (
	"os/exec"
	"slices"

	"comet/engine/fault"
	"comet/engine/host"
	"comet/engine/project"
)

// Install works out what the named hosts lack.
func Install(p *project.Project, names []string) (*Work, error) {
	w := newWork(p, "host.install")
	for _, h := range described(names) {
		if err := w.install(h); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (w *Work) install(h host.Description) error {
	result, err := w.editSettings(h, setting.add)
	if err != nil {
		return err
	}
	if len(result.Changed) > 0 {
		result.Activate = h.Activate
	}
	if err := w.setSkills(h.SkillsFolder, Pages(), result); err != nil {
		return err
	}
	result.Issues = append(result.Issues, hiddenRoots(w.project, h)...)
	if _, err := exec.LookPath("comet"); err != nil {
		result.Issues = append(result.Issues, fault.Issue{
			Code:        "NOT_ON_PATH",
			Warning:     true,
			Message:     h.Title + " runs `comet`, which is not on PATH",
			Remediation: "Put the program in a folder on PATH.",
		})
	}
	w.Results = append(w.Results, *result)
	return nil
}

// Remove works out how to take comet out of the named hosts.
func Remove(p *project.Project, names []string) (*Work, error) {
	w := newWork(p, "host.remove")
	staying := slices.DeleteFunc(Installed(p), func(name string) bool { return slices.Contains(names, name) })
	for _, h := range described(names) {
		if err := w.remove(h, described(staying)); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// remove leaves the skills while a host that stays reads the same folder.
func (w *Work) remove(h host.Description, staying []host.Description) error {
	result, err := w.editSettings(h, setting.remove)
	if err != nil {
		return err
	}
	sharesSkills := func(other host.Description) bool {
		return realPath(w.project, other.SkillsFolder) == realPath(w.project, h.SkillsFolder)
	}
	if !slices.ContainsFunc(staying, sharesSkills) {
		if err := w.setSkills(h.SkillsFolder, nil, result); err != nil {
			return err
		}
	}
	w.Results = append(w.Results, *result)
	return nil
}
