package httpapi

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"comet/engine/maps"
)

// routes is the API, in the order of docs/http-api.md. A route is for humans only, unless it says otherwise.
func (s *site) routes() []route {
	return []route{
		get("state", readState).openToAgents(),
		get("changes", readMapChanges).openToAgents(),
		get("operation", lookUpOperation).openToAgents(),
		get("search", searchMap).openToAgents(),
		post("commit", commit).openToAgents(),
		post("projections", writeCards).openToAgents(),

		get("events", s.streamEvents),
		get("overview", s.overview),
		get("journal", s.journal),
		post("sql", s.runSQL),
		post("recover", s.recoverJournal),
		get("sync", s.syncStatus),
		post("sync", s.sync),
		get("sync/address", s.syncAddress),
		post("sync/remote", s.setSyncRemote),
		post("sync/team", s.shareTeam),
		get("sync/sessions", s.listRemoteSessions),

		get("cards", s.listCards),
		post("cards/dismiss", s.dismissCard),
		post("cards/recall", s.recallCard),
		get("needs", s.needs),

		get("board", s.board),
		get("change", s.change),
		get("change/checks", s.checkRuns),
		get("change/log", s.checkLog),
		post("change/confirm", s.confirmArchive),
		get("change/review", s.review),
		get("change/diff", s.fileDiff),
		get("change/report", s.report),
		post("change/send-back", s.sendBack),
		post("change/unblock", s.unblockChange),

		get("outline", readOutline),
		get("node", readNode),
		get("why", s.explainNode),
		get("work", listOpenWork),
		post("scan", s.scanProject),
		post("presence", holdDraft),
		post("attachments", saveAttachment),
		get("attachments", sendAttachment),
		post("migration-preview", previewImport),
		post("migration-losses", previewLosses),
		post("import", applyImport),
		post("proposals", settleProposals),

		get("sessions", s.listSessions),
		get("session", inspectSession),
		post("session/rename", s.renameSession),
		post("session/end", s.endSession),
		post("access", s.setGrant),
		post("access-plan", s.lackingGrant),
		post("role", s.setRole),
		post("resolve", settleConflicts),
		post("publish", publish),
		post("discard", discard),

		get("tasks", s.listAssignments),
		post("session-message", assign),
		post("task-control", s.controlAssignment),
		post("task-review", s.reviewAssignment),
		get("review-feedback", s.listFeedback),
	}
}

// route is one entry of the API.
type route struct {
	method, path string
	forAgents    bool
	// run returns the JSON answer, or nil if it has written its own.
	run func(*request) (any, error)
}

// request is one authenticated call.
type request struct {
	echo.Context
	ctx context.Context
	// maps is the caller's map: an agent's own, or the view that a human chose.
	maps *maps.Service
}

func get[Out any](path string, handle func(*request) (Out, error)) route {
	run := func(r *request) (any, error) { return handle(r) }
	return route{method: http.MethodGet, path: path, run: run}
}

func post[In, Out any](path string, handle func(*request, In) (Out, error)) route {
	run := func(r *request) (any, error) {
		var input In
		if err := r.decodeBody(&input); err != nil {
			return nil, err
		}
		return handle(r, input)
	}
	return route{method: http.MethodPost, path: path, run: run}
}

func (r route) openToAgents() route {
	r.forAgents = true
	return r
}

func (s *site) handler(r route) echo.HandlerFunc {
	return func(c echo.Context) error {
		callersMap, err := s.authenticate(c, r)
		if err != nil {
			return err
		}
		// A closed tab must not cut a write short, and short reads are cheaper without cancellation.
		ctx := context.WithoutCancel(c.Request().Context())
		answer, err := r.run(&request{Context: c, ctx: ctx, maps: callersMap})
		if err != nil {
			return err
		}
		if answer != nil {
			writeJSON(c.Response(), http.StatusOK, answer)
		}
		return nil
	}
}
