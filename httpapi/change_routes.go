package httpapi

import (
	"net/http"

	"comet/workflow"
)

func (s *site) workflow(r *request) (*workflow.Service, error) {
	return workflow.New(s.DB, s.Project, r.maps.Caller.Actor)
}

func (s *site) changes(r *request, withFinished bool) ([]workflow.Summary, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	return service.Board(r.ctx, withFinished)
}

func (s *site) board(r *request) (object, error) {
	changes, err := s.changes(r, r.flag("all"))
	return object{"changes": changes}, err
}

type confirmation struct {
	RunID        string `json:"runId"`
	StateVersion int    `json:"stateVersion"`
	// Digest is that of what the page showed. Without one, the change is confirmed as it is now.
	Digest string `json:"digest"`
}

func (s *site) confirmArchive(r *request, in confirmation) (*workflow.Passage, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	return service.ConfirmShown(r.ctx, in.RunID, in.StateVersion, in.Digest)
}

// renderedChange is a change's details, with its documents as HTML and its specs as diffs.
type renderedChange struct {
	*workflow.Details
	Documents []renderedDocument `json:"documents"`
	Specs     []specDiff         `json:"specs"`
}

type renderedDocument struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	HTML    string `json:"html"`
	Problem string `json:"problem,omitempty"`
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
	details, err := service.Details(r.ctx, r.QueryParam("run"))
	if err != nil {
		return nil, err
	}
	return renderChange(details), nil
}

func renderChange(details *workflow.Details) *renderedChange {
	result := &renderedChange{details, []renderedDocument{}, []specDiff{}}
	for _, document := range details.Documents {
		rendered := renderedDocument{
			Name: document.Name, Path: document.Path, HTML: renderMarkdown(document.Markdown), Problem: document.Problem,
		}
		result.Documents = append(result.Documents, rendered)
	}
	for _, spec := range details.Specs {
		result.Specs = append(result.Specs, specDiff{Path: spec.Path, Diff: diffLines(spec.Before, spec.After)})
	}
	return result
}

func (s *site) checkRuns(r *request) (object, error) {
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	limit, err := r.limit(20)
	if err != nil {
		return nil, err
	}
	runs, more, err := service.FollowChecks(r.ctx, r.QueryParam("run"), limit)
	return object{"checks": runs, "more": more}, err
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
