package httpapi

import (
	"comet/engine/archives"
	"comet/engine/maps"
	"comet/engine/oversight"
)

func (s *site) listSessions(r *request) (object, error) {
	sessions, err := s.Sessions(r.ctx)
	return object{"sessions": sessions}, err
}

func inspectSession(r *request) (*oversight.Detail, error) {
	return oversight.Inspect(r.ctx, r.maps)
}

type grantChange struct {
	SessionID string `json:"sessionId"`
	maps.Access
}

func (s *site) setGrant(r *request, in grantChange) (object, error) {
	sessionsMap, err := s.Of(r.ctx, in.SessionID)
	if err != nil {
		return nil, err
	}
	grant, err := sessionsMap.SetAccess(r.ctx, in.Access)
	return object{"grant": grant}, err
}

type grantQuestion struct {
	SessionID string `json:"sessionId"`
	NodeID    string `json:"nodeId"`
}

func (s *site) lackingGrant(r *request, in grantQuestion) (object, error) {
	sessionsMap, err := s.Of(r.ctx, in.SessionID)
	if err != nil {
		return nil, err
	}
	lacking, err := oversight.GrantFor(r.ctx, sessionsMap, in.NodeID)
	return object{"nodes": lacking}, err
}

type roleChange struct {
	SessionID string `json:"sessionId"`
	Role      string `json:"role"`
}

func (s *site) setRole(r *request, in roleChange) (roleChange, error) {
	return in, s.SetRole(r.ctx, in.SessionID, in.Role)
}

func settleConflicts(r *request, in maps.Settlement) (*maps.Status, error) {
	return r.maps.SettleShown(r.ctx, in)
}

func publish(r *request, _ nothing) (*archives.Published, error) {
	return archives.Publish(r.ctx, r.maps)
}
