package httpapi

import (
	"comet/engine/dispatch"
	"comet/engine/store"
)

func (s *site) listAssignments(r *request) (object, error) {
	assignments, err := s.Assignments(r.ctx)
	return object{"tasks": assignments}, err
}

func assign(r *request, in dispatch.Assignment) (*dispatch.View, error) {
	return dispatch.Assign(r.ctx, r.maps, in)
}

type control struct {
	AssignmentID string `json:"taskId"`
	Action       string `json:"action"`
	Reason       string `json:"reason"`
	// Version and Digest are those that the page showed.
	Version int    `json:"resultVersion"`
	Digest  string `json:"digest"`
}

func (s *site) controlAssignment(r *request, in control) (*dispatch.View, error) {
	if err := s.RequireAssignmentShown(r.ctx, in.AssignmentID, in.Digest); err != nil {
		return nil, err
	}
	return dispatch.ControlShown(r.ctx, r.maps, in.AssignmentID, in.Action, in.Reason, in.Version)
}

type resultReview struct {
	dispatch.Decision
	Digest string `json:"digest"`
}

func (s *site) reviewAssignment(r *request, in resultReview) (*dispatch.View, error) {
	if err := s.RequireAssignmentShown(r.ctx, in.TaskID, in.Digest); err != nil {
		return nil, err
	}
	return dispatch.Review(r.ctx, r.maps, in.Decision)
}

func (s *site) listFeedback(r *request) (object, error) {
	feedback, err := store.View(r.ctx, s.DB, dispatch.PendingFeedback)
	return object{"feedback": feedback}, err
}
