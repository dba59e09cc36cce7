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

type sessionName struct {
	SessionID string `json:"sessionId"`
	Name      string `json:"name"`
}

func (s *site) renameSession(r *request, in sessionName) (nothing, error) {
	return nothing{}, s.Rename(r.ctx, in.SessionID, in.Name)
}

type sessionEnd struct {
	SessionID string `json:"sessionId"`
}

func (s *site) endSession(r *request, in sessionEnd) (nothing, error) {
	return nothing{}, s.End(r.ctx, in.SessionID)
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

type shownPublication struct {
	Digest string `json:"digest"`
}

func publish(r *request, in shownPublication) (*archives.Published, error) {
	return oversight.Publish(r.ctx, r.maps, in.Digest)
}

func discard(r *request, in shownPublication) (*maps.Result, error) {
	return oversight.Discard(r.ctx, r.maps, in.Digest)
}
