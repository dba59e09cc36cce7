package mapsync

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"comet/engine/fault"
	"comet/engine/store"
)

const (
	intervalVariable = "COMET_SYNC_INTERVAL"
	defaultInterval  = 30 * time.Second
	// maxBackOff is how many intervals a round waits at most, after failures in a row.
	maxBackOff = 16
)

// Interval returns how long a round waits for the one before it. 0 means that the workbench does not sync.
func Interval(getenv func(string) string) (time.Duration, error) {
	given := getenv(intervalVariable)
	if given == "" {
		return defaultInterval, nil
	}
	interval, err := time.ParseDuration(given)
	if err != nil || interval < 0 {
		return 0, fault.New("INVALID_ARGUMENT", "%s is %q, which is not a length of time", intervalVariable, given).
			Hint("Set it to one such as 30s or 5m, or to 0.")
	}
	return interval, nil
}

// Watch syncs until ctx ends, and tells report of each round that was not idle. An interval of 0 is the usual one.
func Watch(ctx context.Context, db *store.DB, interval time.Duration, report func(*Status, error)) error {
	status, err := store.View(ctx, db, StatusOf)
	if err != nil {
		return err
	}
	if !status.Configured {
		return notConfigured()
	}
	repeat(ctx, cmp.Or(interval, defaultInterval), func() error {
		status, err := syncUnlessIdle(ctx, db)
		if ctx.Err() == nil && (status != nil || err != nil) {
			report(status, err)
		}
		return err
	})
	return nil
}

// Background is Watch for the workbench's server, whose pages show the stored result. It leaves alone
// a project that does not share its team, since that one has not been told that it would sync by itself.
func Background(ctx context.Context, db *store.DB, getenv func(string) string, paused func() bool) {
	interval, err := Interval(getenv)
	if err != nil {
		interval = defaultInterval
	}
	if interval == 0 {
		return
	}
	repeat(ctx, interval, func() error {
		if paused() {
			return nil
		}
		if s, err := store.View(ctx, db, loadState); err != nil || !s.sharesTeam() {
			return err
		}
		_, err := syncUnlessIdle(ctx, db)
		return err
	})
}

// repeat doubles its pause after each failure. Pauses vary, so that clones which once raced do not stay in step.
func repeat(ctx context.Context, interval time.Duration, round func() error) {
	for intervals := 1; ; {
		if round() == nil {
			intervals = 1
		} else {
			intervals = min(2*intervals, maxBackOff)
		}
		pause := time.Duration(intervals) * interval
		if !sleep(ctx, pause+rand.N(pause/4+1)) {
			return
		}
	}
}

// sleep reports false if ctx ends first.
func sleep(ctx context.Context, pause time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pause):
		return true
	}
}

// syncUnlessIdle returns nil, and has written nothing, if neither side has news.
func syncUnlessIdle(ctx context.Context, db *store.DB) (*Status, error) {
	if isIdle(ctx, db) {
		return nil, nil
	}
	return (&Syncer{DB: db}).Sync(ctx)
}

// isIdle says no after any failure, which the sync will then meet and record.
func isIdle(ctx context.Context, db *store.DB) bool {
	s, err := store.View(ctx, db, loadState)
	if err != nil || !s.Confirmed {
		return false
	}
	if out, err := store.View(ctx, db, s.outgoing); err != nil || !out.empty() {
		return false
	}
	limited, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	remote, err := repositoryOf(db.Dir(), s).list(limited)
	return err == nil && remote == s.heads()
}
