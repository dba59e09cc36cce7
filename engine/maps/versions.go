package maps

import (
	"math"

	"comet/engine/store"
	"comet/engine/text"
)

// MainID names Main where a lineage's ID names an overlay.
const MainID = "main"

// live is the to_rev of a row that has no successor.
const live = math.MaxInt64

// Version is one state of one map. For Main, BaseRev equals Rev.
type Version struct {
	Map     string `db:"map"`
	Rev     int64  `db:"rev"`
	BaseRev int64  `db:"base_rev"`
	// Name is the opaque version that callers see. It changes only when the content does.
	Name string `db:"version"`
	// Nodes counts Main's nodes at BaseRev.
	Nodes int `db:"nodes"`
}

const selectVersion = "SELECT map, rev, base_rev, version, nodes FROM map_versions"

// head returns a map's newest version. An overlay that has none yet is Main as it is.
func head(tx *store.Tx, id string) (Version, error) {
	v := Version{Map: id, Name: "empty"}
	found, err := tx.Get(&v, selectVersion+" WHERE map = ? ORDER BY rev DESC LIMIT 1", id)
	if err != nil || found || id == MainID {
		return v, err
	}
	v, err = head(tx, MainID)
	v.Map, v.Rev = id, 0
	return v, err
}

// addVersion gives v the next revision and stores it.
func addVersion(tx *store.Tx, v *Version) error {
	const nextRev = "SELECT coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'map_versions'), 0) + 1"
	if _, err := tx.Get(&v.Rev, nextRev); err != nil {
		return err
	}
	if v.Map == MainID {
		v.BaseRev = v.Rev
	}
	const insert = "INSERT INTO map_versions VALUES (?, ?, ?, ?, ?, ?)"
	return tx.Exec(insert, v.Rev, v.Map, v.BaseRev, v.Name, v.Nodes, tx.Timestamp())
}

func newVersionName() string { return "v" + text.RandomID(19) }
