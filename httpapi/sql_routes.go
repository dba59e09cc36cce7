package httpapi

import "comet/engine/store"

type sqlQuery struct {
	Query string `json:"query"`
}

// runSQL first takes up what has been edited in files, such as a tick in tasks.md. SQL is also how a broken project
// is looked into, so it answers even if that fails.
func (s *site) runSQL(r *request, in sqlQuery) (*store.Table, error) {
	if service, err := s.workflow(r); err == nil {
		_ = service.RefreshEverywhere(r.ctx)
	}
	// With the request's own context, closing the tab ends a slow query.
	return s.DB.Query(r.Request().Context(), in.Query, store.QueryTimeout)
}
