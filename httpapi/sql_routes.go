package httpapi

import "comet/engine/store"

// queryFresh first takes up what has been edited in files, such as a tick in tasks.md. SQL is also how a broken project
// is looked into, so it answers even if that fails.
func (s *site) queryFresh(r *request, in sqlQuery) (*store.Table, error) {
	if service, err := s.workflow(r); err == nil {
		_ = service.RefreshEverywhere(r.ctx)
	}
	return s.runSQL(r, in)
}
