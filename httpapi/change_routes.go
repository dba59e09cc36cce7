package httpapi

import (
	"net/http"

	"comet/workflow"
)

func (s *site) workflow(r *request) (*workflow.Service, error) {
	return workflow.New(s.DB, s.Project, r.maps.Caller.Actor)
}

func (s *site) board(r *request, all bool) ([]workflow.Summary, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	return service.Board(r.ctx, all)
}

func (s *site) changeRoutes() []route {
	type confirmation struct {
		RunID        string `json:"runId"`
		StateVersion int    `json:"stateVersion"`
	}
	return []route{
		get("board", func(r *request) (map[string][]workflow.Summary, error) {
			all := r.QueryParam("all")
			changes, err := s.board(r, all != "" && all != "0" && all != "false")
			return named("changes", changes, err)
		}),
		get("change", s.change),
		get("change/log", s.checkLog),
		post("change/confirm", func(r *request, in confirmation) (*workflow.Gate, error) {
			service, err := s.workflow(r)
			if err != nil {
				return nil, err
			}
			return service.Confirm(r.ctx, in.RunID, in.StateVersion)
		}),
	}
}

type renderedChange struct {
	*workflow.Dossier
	Documents []renderedDocument `json:"documents"`
	Specs     []specDiff         `json:"specs"`
}

type renderedDocument struct {
	Name string `json:"name"`
	Path string `json:"path"`
	HTML string `json:"html"`
}

type specDiff struct {
	Path string     `json:"path"`
	Diff []diffLine `json:"diff"`
}

func (s *site) change(r *request) (*renderedChange, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	dossier, err := service.Dossier(r.ctx, r.QueryParam("run"))
	if err != nil {
		return nil, err
	}
	result := &renderedChange{dossier, []renderedDocument{}, []specDiff{}}
	for _, document := range dossier.Documents {
		result.Documents = append(result.Documents, renderedDocument{document.Name, document.Path, renderMarkdown(document.Markdown)})
	}
	for _, spec := range dossier.Specs {
		result.Specs = append(result.Specs, specDiff{spec.Path, diffLines(spec.Before, spec.After)})
	}
	return result, nil
}

func (s *site) checkLog(r *request) (any, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	id, err := r.number("id", 0)
	if err != nil {
		return nil, err
	}
	log, err := service.Log(r.ctx, int64(id))
	if err != nil {
		return nil, err
	}
	return nil, r.Blob(http.StatusOK, "text/plain; charset=utf-8", log)
}
