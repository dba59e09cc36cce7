package httpapi

import (
	"mime"
	"net/http"
	"path"

	"comet/engine/attachments"
	"comet/engine/cards"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/oversight"
	"comet/engine/tree"
	"comet/workflow"
)

const maxPresenceLength = 300

func readState(r *request) (*maps.Reading, error) {
	depth, err := r.number("depth", -1)
	if err != nil {
		return nil, err
	}
	return r.maps.Read(r.ctx, maps.Query{Node: r.QueryParam("node"), Depth: depth, At: r.QueryParam("at")})
}

func readMapChanges(r *request) (*maps.Changes, error) {
	return r.maps.Changes(r.ctx, r.QueryParam("cursor"))
}

func lookUpOperation(r *request) (*maps.Lookup, error) {
	return r.maps.Operation(r.ctx, r.QueryParam("id"))
}

func searchMap(r *request) (object, error) {
	limit, err := r.limit(50)
	if err != nil {
		return nil, err
	}
	hits, err := maps.Read(r.ctx, r.maps, func(m *maps.Map) ([]maps.Hit, error) {
		return m.Search(r.QueryParam("q"), limit+1)
	})
	return object{"results": hits[:min(len(hits), limit)], "more": len(hits) > limit}, err
}

func commit(r *request, in maps.Request) (*maps.Result, error) {
	return r.maps.Apply(r.ctx, in)
}

func writeCards(r *request, _ nothing) (*cards.Written, error) {
	return cards.Write(r.ctx, r.maps)
}

func readOutline(r *request) (*oversight.Outline, error) {
	return maps.Read(r.ctx, r.maps, func(m *maps.Map) (*oversight.Outline, error) {
		return oversight.OutlineOf(m, r.QueryParam("since"))
	})
}

func readNode(r *request) (*oversight.Node, error) {
	return maps.Read(r.ctx, r.maps, func(m *maps.Map) (*oversight.Node, error) {
		return oversight.NodeOf(m, r.QueryParam("id"))
	})
}

// explainNode says what `comet why` knows of the paths that a node owns.
func (s *site) explainNode(r *request) (*workflow.Why, error) {
	limit, err := r.limit(5)
	if err != nil {
		return nil, err
	}
	id := r.QueryParam("id")
	node, err := maps.Read(r.ctx, r.maps, func(m *maps.Map) (*tree.Node, error) { return m.Require(id) })
	if err != nil {
		return nil, err
	}
	service, err := s.workflow(r)
	if err != nil {
		return nil, err
	}
	return service.WhyAll(r.ctx, node.Fields.Strings("owns"), limit)
}

// scanProject draws the first map, or once Main has been edited, adds the folders that no node owns.
func (s *site) scanProject(r *request, _ nothing) (object, error) {
	modules, err := s.Main().Seed(r.ctx)
	if err != nil || modules >= 0 {
		return object{"modules": modules}, err
	}
	scanned, err := s.Main().Scan(r.ctx, false)
	if err != nil {
		return nil, err
	}
	return object{"modules": len(scanned.Proposals)}, nil
}

func listOpenWork(r *request) (object, error) {
	work, err := maps.Read(r.ctx, r.maps, oversight.OpenWork)
	return object{"items": work}, err
}

type presence struct {
	ClientID string `json:"clientId"`
	Dirty    bool   `json:"dirty"`
	Version  string `json:"version"`
}

func holdDraft(r *request, in presence) (presence, error) {
	if in.ClientID == "" || len(in.ClientID)+len(in.Version) > maxPresenceLength {
		return in, fault.New("INVALID_ARGUMENT", "clientId must name the page, briefly").
			Hint("Use a random ID for each tab.")
	}
	return maps.Write(r.ctx, r.maps, func(m *maps.Map) (presence, error) {
		return in, m.HoldDraft(in.ClientID, in.Version, in.Dirty)
	})
}

func saveAttachment(r *request, in attachments.Upload) (*attachments.Stored, error) {
	return attachments.Save(r.ctx, r.maps, in)
}

func sendAttachment(r *request) (any, error) {
	file := r.QueryParam("path")
	content, err := attachments.Read(r.ctx, r.maps, file)
	if err != nil {
		return nil, err
	}
	contentType, disposition := presentationOf(content)
	parameters := map[string]string{"filename": path.Base(file)}
	r.Response().Header().Set("Content-Disposition", mime.FormatMediaType(disposition, parameters))
	return nil, r.Blob(http.StatusOK, contentType, content)
}

// presentationOf shows only plain pictures. Anything that could hold a script is saved, never rendered.
func presentationOf(content []byte) (contentType, disposition string) {
	switch detected := http.DetectContentType(content); detected {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return detected, "inline"
	default:
		return "application/octet-stream", "attachment"
	}
}

type importedMap struct {
	Doc tree.Object `json:"doc"`
}

func previewImport(r *request, in importedMap) (*oversight.Comparison, error) {
	return oversight.Compare(r.ctx, r.maps, in.Doc)
}

type chosenOperations struct {
	Operations []maps.Operation `json:"operations"`
}

func previewLosses(r *request, in chosenOperations) (*oversight.Losses, error) {
	return oversight.LossesOf(r.ctx, r.maps, in.Operations)
}
