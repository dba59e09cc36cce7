package httpapi

import (
	"comet/engine/mapsync"
	"comet/engine/store"
	"comet/engine/tree"
)

func (s *site) syncStatus(r *request) (*mapsync.Status, error) {
	return store.View(r.ctx, s.DB, mapsync.WholeStatusOf)
}

type syncRequest struct {
	Take   string         `json:"take"`
	Except []tree.FieldOf `json:"except"`
	Digest string         `json:"digest"`
}

func (s *site) sync(r *request, in syncRequest) (*mapsync.Status, error) {
	syncer := &mapsync.Syncer{DB: s.DB, Take: in.Take, Except: in.Except, Digest: in.Digest}
	return syncer.Sync(r.ctx)
}

// syncAddress says where a remote's name leads, so that a person knows who could read the map.
func (s *site) syncAddress(r *request) (object, error) {
	address, err := mapsync.Address(r.ctx, s.Project, r.QueryParam("remote"))
	return object{"address": address}, err
}

type syncRemote struct {
	// Remote is "" to turn syncing off.
	Remote string `json:"remote"`
}

func (s *site) setSyncRemote(r *request, in syncRemote) (_ *mapsync.Status, err error) {
	address := ""
	if in.Remote != "" {
		if address, err = mapsync.Address(r.ctx, s.Project, in.Remote); err != nil {
			return nil, err
		}
	}
	if err := mapsync.Configure(r.ctx, s.DB, r.maps.Caller.Actor, address); err != nil {
		return nil, err
	}
	return s.syncStatus(r)
}
