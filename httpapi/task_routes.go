package httpapi

import (
	"comet/engine/dispatch"
	"comet/engine/mapsync"
	"comet/engine/store"
)

func (s *site) tasks(r *request) ([]*dispatch.View, error) {
	return store.View(r.ctx, s.DB, func(tx *store.Tx) ([]*dispatch.View, error) { return dispatch.List(tx, r.maps.Caller) })
}

func (s *site) taskRoutes() []route {
	type control struct {
		TaskID string `json:"taskId"`
		Action string `json:"action"`
		Reason string `json:"reason"`
	}
	type syncRequest struct {
		Take string `json:"take"`
	}
	return []route{
		get("tasks", func(r *request) (map[string][]*dispatch.View, error) {
			tasks, err := s.tasks(r)
			return named("tasks", tasks, err)
		}),
		post("session-message", func(r *request, in dispatch.Assignment) (*dispatch.View, error) {
			return dispatch.Assign(r.ctx, r.maps, in)
		}),
		post("task-control", func(r *request, in control) (*dispatch.View, error) {
			return dispatch.Control(r.ctx, r.maps, in.TaskID, in.Action, in.Reason)
		}),
		post("task-review", func(r *request, in dispatch.Decision) (*dispatch.View, error) {
			return dispatch.Review(r.ctx, r.maps, in)
		}),
		get("review-feedback", func(r *request) (map[string][]dispatch.Feedback, error) {
			feedback, err := store.View(r.ctx, s.DB, dispatch.PendingFeedback)
			return named("feedback", feedback, err)
		}),
		get("sync", func(r *request) (*mapsync.Status, error) { return store.View(r.ctx, s.DB, mapsync.StatusOf) }),
		post("sync", func(r *request, in syncRequest) (*mapsync.Status, error) {
			return (&mapsync.Syncer{DB: s.DB, Take: in.Take}).Sync(r.ctx)
		}),
	}
}
