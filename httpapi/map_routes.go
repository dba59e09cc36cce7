package httpapi

import (
	"mime"
	"net/http"
	"path"
	"slices"

	"comet/engine/attachments"
	"comet/engine/cards"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/oversight"
	"comet/engine/tree"
)

func (s *site) mapRoutes() []route {
	type preview struct {
		Doc tree.Object `json:"doc"`
	}
	return []route{
		get("state", readState).shared(),
		get("changes", func(r *request) (*maps.Changes, error) { return r.maps.Changes(r.ctx, r.QueryParam("cursor")) }).shared(),
		get("operation", func(r *request) (*maps.Lookup, error) { return r.maps.Operation(r.ctx, r.QueryParam("id")) }).shared(),
		get("search", func(r *request) (map[string][]maps.Hit, error) {
			hits, err := maps.Read(r.ctx, r.maps, func(m *maps.Map) ([]maps.Hit, error) { return m.Search(r.QueryParam("q"), 50) })
			return named("results", hits, err)
		}).shared(),
		post("commit", func(r *request, in maps.Request) (*maps.Result, error) { return r.maps.Apply(r.ctx, in) }).shared(),
		post("projections", func(r *request, _ nothing) (*cards.Written, error) { return cards.Write(r.ctx, r.maps) }).shared(),

		get("outline", func(r *request) (*oversight.Outline, error) {
			return maps.Read(r.ctx, r.maps, func(m *maps.Map) (*oversight.Outline, error) { return oversight.OutlineOf(m, r.QueryParam("since")) })
		}),
		get("node", func(r *request) (*oversight.Node, error) {
			return maps.Read(r.ctx, r.maps, func(m *maps.Map) (*oversight.Node, error) { return oversight.NodeOf(m, r.QueryParam("id")) })
		}),
		get("work", func(r *request) (map[string][]oversight.Work, error) {
			work, err := maps.Read(r.ctx, r.maps, oversight.OpenWork)
			return named("items", work, err)
		}),
		post("presence", holdDraft),
		post("attachments", func(r *request, in attachments.Upload) (*attachments.Stored, error) {
			return attachments.Save(r.ctx, r.maps, in)
		}),
		get("attachments", download),
		post("migration-preview", func(r *request, in preview) (*oversight.Comparison, error) {
			return oversight.Compare(r.ctx, r.maps, in.Doc)
		}),
	}
}

func readState(r *request) (*maps.Reading, error) {
	depth, err := r.number("depth", -1)
	if err != nil {
		return nil, err
	}
	return r.maps.Read(r.ctx, maps.Query{Node: r.QueryParam("node"), Depth: depth, At: r.QueryParam("at")})
}

type presence struct {
	ClientID string `json:"clientId"`
	Dirty    bool   `json:"dirty"`
	Version  string `json:"version"`
}

func holdDraft(r *request, in presence) (presence, error) {
	if in.ClientID == "" || len(in.ClientID)+len(in.Version) > 300 {
		return in, fault.New("INVALID_ARGUMENT", "clientId must name the page, briefly").Hint("Use a random ID for each tab.")
	}
	return maps.Write(r.ctx, r.maps, func(m *maps.Map) (presence, error) { return in, m.HoldDraft(in.ClientID, in.Version, in.Dirty) })
}

// download shows only plain pictures. Anything that could hold a script is saved, never rendered.
func download(r *request) (any, error) {
	content, err := attachments.Read(r.ctx, r.maps, r.QueryParam("path"))
	if err != nil {
		return nil, err
	}
	kind, disposition := http.DetectContentType(content), "inline"
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		kind, disposition = "application/octet-stream", "attachment"
	}
	r.Response().Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": path.Base(r.QueryParam("path"))}))
	return nil, r.Blob(http.StatusOK, kind, content)
}
