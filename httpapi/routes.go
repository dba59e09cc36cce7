package httpapi

import (
	"cmp"
	"slices"

	"comet/engine/dispatch"
	"comet/engine/maps"
	"comet/engine/mapsync"
	"comet/engine/oversight"
	"comet/engine/sessions"
	"comet/engine/signals"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow"
)

func (s *site) routes() []route {
	return slices.Concat(s.projectRoutes(), s.changeRoutes(), s.mapRoutes(), s.sessionRoutes(), s.taskRoutes())
}

type overview struct {
	Project     string               `json:"project"`
	Root        string               `json:"root"`
	Version     string               `json:"version"`
	Approval    string               `json:"approval"`
	Guard       string               `json:"guard"`
	Main        *sessions.MainBranch `json:"main"`
	Language    text.Opt             `json:"language"`
	Recovery    text.Opt             `json:"recovery"`
	MainVersion string               `json:"mainVersion"`
	Sync        *mapsync.Status      `json:"sync"`
}

func (s *site) overview(r *request) (*overview, error) {
	config, err := s.Project.Config()
	if err != nil {
		return nil, err
	}
	return maps.Read(r.ctx, s.Main(), func(m *maps.Map) (*overview, error) {
		main, err1 := sessions.LoadMainBranch(m.Tx())
		language, err2 := signals.Language(m.Tx())
		damage, err3 := m.Tx().JournalDamage()
		sync, err4 := mapsync.StatusOf(m.Tx())
		return &overview{s.Project.Name(), s.Project.Dir(), s.version, config.Approval, config.Guard, main, text.Opt(language), text.Opt(damage), m.Name, sync},
			cmp.Or(err1, err2, err3, err4)
	})
}

type needs struct {
	*oversight.Needs
	Archives []workflow.Summary `json:"archives"`
	Reviews  []*dispatch.View   `json:"reviews"`
}

func (s *site) needs(r *request) (result needs, err error) {
	if result.Needs, err = s.Needs(r.ctx); err != nil {
		return result, err
	}
	changes, err := s.board(r, false)
	result.Archives = slices.DeleteFunc(changes, func(c workflow.Summary) bool { return c.NextAction.Kind != "confirm-archive" })
	tasks, tasksErr := s.tasks(r)
	result.Reviews = slices.DeleteFunc(tasks, func(task *dispatch.View) bool { return !task.AwaitsHuman() })
	return result, cmp.Or(err, tasksErr)
}

func (s *site) journal(r *request) (map[string][]oversight.Record, error) {
	before, err1 := r.number("before", 0)
	limit, err2 := r.number("limit", 100)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	records, err := s.Journal(r.ctx, store.Filter{Subject: r.QueryParam("change"), Kind: r.QueryParam("kind"), Actor: r.QueryParam("actor"), Before: int64(before), Limit: min(limit, 1000)})
	return named("records", records, err)
}

func (s *site) projectRoutes() []route {
	type query struct {
		Query string `json:"query"`
	}
	type recovery struct {
		BaseVersion      string `json:"baseVersion"`
		AcceptJournalGap bool   `json:"acceptJournalGap"`
	}
	return []route{
		get("events", s.stream),
		get("overview", s.overview),
		get("needs", s.needs),
		get("journal", s.journal),
		post("sql", func(r *request, in query) (*store.Table, error) {
			return s.DB.Query(r.Request().Context(), in.Query, store.QueryTimeout)
		}),
		post("recover", func(r *request, in recovery) (map[string]text.Opt, error) {
			backup, err := s.AcceptGap(r.ctx, in.BaseVersion, in.AcceptJournalGap)
			return named("backup", text.Opt(backup), err)
		}),
	}
}
