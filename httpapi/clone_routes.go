package httpapi

import (
	"context"
	"os"
	"sync"

	"comet/engine/clones"
	"comet/engine/mapsync"
	"comet/engine/store"
)

func (s *site) listRemoteSessions(r *request) (object, error) {
	sessions, err := store.View(r.ctx, s.DB, clones.Sessions)
	return object{"sessions": sessions}, err
}

type teamSharing struct {
	Team  string `json:"team"`
	Clone string `json:"clone"`
}

func (s *site) shareTeam(r *request, in teamSharing) (*mapsync.Status, error) {
	change := mapsync.Settings{Team: in.Team, Clone: in.Clone}
	if err := mapsync.Change(r.ctx, s.DB, r.maps.Caller.Actor, change); err != nil {
		return nil, err
	}
	return s.syncStatus(r)
}

// keepSyncing syncs at an interval, until stop returns. It leaves a database alone that is no longer this site's.
func (s *site) keepSyncing(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stale := func() bool { return s.DB.Replaced() || s.outdated(ctx) }
	var running sync.WaitGroup
	running.Go(func() { mapsync.Background(ctx, s.DB, os.Getenv, stale) })
	return func() {
		cancel()
		running.Wait()
	}
}
