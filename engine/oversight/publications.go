package oversight

import (
	"context"

	"comet/engine/archives"
	"comet/engine/maps"
	"comet/engine/shown"
	"comet/engine/tree"
)

const maxPublications = 20

// Publication is a Session's work that is not in Main yet.
type Publication struct {
	Where
	*archives.Readiness
}

// ShownPublication is a Publication as its card shows it.
type ShownPublication struct {
	Publication
	// Diff is what publishing would write. It is given once the work is ready.
	Diff []tree.Change `json:"diff,omitempty"`
}

func publicationOf(ctx context.Context, s *maps.Service, where Where) (*ShownPublication, error) {
	readiness, err := archives.Ready(ctx, s)
	if err != nil {
		return nil, err
	}
	publication := &ShownPublication{Publication: Publication{where, readiness}}
	if readiness.Status == "ready" {
		publication.Diff, err = maps.Read(ctx, s, (*maps.Map).Unpublished)
	}
	return publication, err
}

func (p *ShownPublication) shown() shown.Parts {
	return shown.Parts{
		{Name: "the standing", Content: p.Status},
		{Name: "the archived work", Content: p.Summaries},
		{Name: "the map", Content: p.Diff},
	}
}

func publicationCards(found *survey) (cards []Card) {
	for _, p := range found.publications {
		cards = append(cards, Card{Key: p.View, View: p.View, Digest: p.shown().Digest(), Subject: p})
	}
	return cards
}

// Publish moves a Session's map into Main, provided that it is as it was shown under digest.
func Publish(ctx context.Context, s *maps.Service, digest string) (*archives.Published, error) {
	if err := requirePublicationShown(ctx, s, digest); err != nil {
		return nil, err
	}
	return archives.Publish(ctx, s)
}

// Discard drops a Session's edits of the map, provided that they are as they were shown under digest.
func Discard(ctx context.Context, s *maps.Service, digest string) (*maps.Result, error) {
	if err := requirePublicationShown(ctx, s, digest); err != nil {
		return nil, err
	}
	return maps.Write(ctx, s, (*maps.Map).Discard)
}

func requirePublicationShown(ctx context.Context, s *maps.Service, digest string) error {
	now, err := publicationOf(ctx, s, Where{})
	if err != nil {
		return err
	}
	return now.shown().Require(digest, "this Session")
}

// PublishReady publishes the work that needs no person for that.
func (s Service) PublishReady(ctx context.Context) error {
	_, err := archives.PublishReady(ctx, s.DB, s.Project)
	return err
}
