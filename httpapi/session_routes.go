package httpapi

import (
	"comet/engine/archives"
	"comet/engine/maps"
	"comet/engine/oversight"
	"comet/engine/sessions"
)

func (s *site) sessionRoutes() []route {
	type grantChange struct {
		SessionID string `json:"sessionId"`
		maps.Access
	}
	type grantQuestion struct {
		SessionID string `json:"sessionId"`
		NodeID    string `json:"nodeId"`
	}
	type roleChange struct {
		SessionID string `json:"sessionId"`
		Role      string `json:"role"`
	}
	type resolution struct {
		Take  string   `json:"take"`
		Nodes []string `json:"nodes"`
	}
	return []route{
		get("sessions", func(r *request) (map[string][]*oversight.Session, error) {
			listed, err := s.Sessions(r.ctx)
			return named("sessions", listed, err)
		}),
		get("session", func(r *request) (*oversight.Detail, error) { return oversight.Inspect(r.ctx, r.maps) }),
		post("access", func(r *request, in grantChange) (map[string]sessions.Grant, error) {
			theirs, err := s.Of(r.ctx, in.SessionID)
			if err != nil {
				return nil, err
			}
			grant, err := theirs.SetAccess(r.ctx, in.Access)
			return named("grant", grant, err)
		}),
		post("access-plan", func(r *request, in grantQuestion) (map[string][]string, error) {
			theirs, err := s.Of(r.ctx, in.SessionID)
			if err != nil {
				return nil, err
			}
			lacking, err := oversight.GrantFor(r.ctx, theirs, in.NodeID)
			return named("nodes", lacking, err)
		}),
		post("role", func(r *request, in roleChange) (roleChange, error) {
			return in, s.SetRole(r.ctx, in.SessionID, in.Role)
		}),
		post("resolve", func(r *request, in resolution) (*maps.Status, error) { return r.maps.Settle(r.ctx, in.Take, in.Nodes) }),
		post("publish", func(r *request, _ nothing) (*archives.Published, error) { return archives.Publish(r.ctx, r.maps) }),
	}
}
