package httpapi

import (
	"comet/engine/dispatch"
	"comet/engine/store"
)

func (s *site) assignments(r *request) ([]*dispatch.View, error) {
	return store.View(r.ctx, s.DB, func(tx *store.Tx) ([]*dispatch.View, error) {
		return dispatch.List(tx, r.maps.Caller)
	})
}

func (s *site) listAssignments(r *request) (object, error) {
	assignments, err := s.assignments(r)
	return object{"tasks": assignments}, err
}

func assign(r *request, in dispatch.Assignment) (*dispatch.View, error) {
	return dispatch.Assign(r.ctx, r.maps, in)
}

type control struct {
	AssignmentID string `json:"taskId"`
	Action       string `json:"action"`
	Reason       string `json:"reason"`
	// Version is the one that the page showed.
	Version int `json:"resultVersion"`
}

func controlAssignment(r *request, in control) (*dispatch.View, error) {
	return dispatch.ControlShown(r.ctx, r.maps, in.AssignmentID, in.Action, in.Reason, in.Version)
}

func reviewAssignment(r *request, in dispatch.Decision) (*dispatch.View, error) {
	return dispatch.Review(r.ctx, r.maps, in)
}

func (s *site) listFeedback(r *request) (object, error) {
	feedback, err := store.View(r.ctx, s.DB, dispatch.PendingFeedback)
	return object{"feedback": feedback}, err
}
