package cli

import (
	"comet/engine/maps"
	"comet/engine/sessions"
)

// session returns the caller's Session, registering one that its host attests; or nil.
func (c *call) session() (*sessions.Session, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	return sessions.Resolve(c.ctx, db, c.project, c.identity())
}

func (c *call) maps() (*maps.Service, error) {
	session, err := c.session()
	if err != nil {
		return nil, err
	}
	return c.mapsOf(session), nil
}

func (c *call) mapsOf(session *sessions.Session) *maps.Service {
	return &maps.Service{DB: c.db, Project: c.project, Caller: sessions.AsAgent(c.project, session)}
}

// onMap runs one operation as the caller's Session.
func onMap[T any](c *call, operation func(*maps.Service) (T, error)) (*reply, error) {
	service, err := c.maps()
	if err != nil {
		return nil, err
	}
	result, err := operation(service)
	if err != nil {
		return nil, err
	}
	return &reply{data: result}, nil
}

// onRequest is onMap for an operation that takes JSON. An empty name gives it the zero request.
func onRequest[R, T any](c *call, name string, operation func(*maps.Service, R) (T, error)) (*reply, error) {
	var request R
	if name != "" {
		if err := c.readJSON(name, &request); err != nil {
			return nil, err
		}
	}
	return onMap(c, func(s *maps.Service) (T, error) { return operation(s, request) })
}

// writeMap runs one operation in one transaction on the caller's map.
func writeMap[T any](c *call, operation func(*maps.Map) (T, error)) (*reply, error) {
	return onMap(c, func(s *maps.Service) (T, error) { return maps.Write(c.ctx, s, operation) })
}
