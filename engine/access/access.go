// Package access issues and checks the secrets that prove who calls the workbench.
package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// How long each secret lasts.
const (
	loginLife = 10 * time.Minute
	HumanLife = 90 * 24 * time.Hour
	agentLife = 30 * 24 * time.Hour
)

// issue stores the hash of a new secret. session is nil for the human's.
func issue(tx *store.Tx, kind string, session *sessions.Session, life time.Duration) (string, error) {
	if err := tx.Exec("DELETE FROM tokens WHERE expires_at <= ?", tx.Timestamp()); err != nil {
		return "", err
	}
	secret := rand.Text()
	owner := cmp.Or(session, &sessions.Session{})
	expires := store.Timestamp(tx.Now.Add(life))
	const insert = "INSERT INTO tokens VALUES (?, ?, ?, ?, ?)"
	return secret, tx.Exec(insert, text.Hash(secret), kind, owner.ID, owner.Worktree, expires)
}

// live picks the token with a hash and a kind, unless it has expired by a timestamp.
const live = "FROM tokens WHERE hash = ? AND kind = ? AND expires_at > ?"

// NewLogin returns the secret of a link that signs the human in, once.
func NewLogin(ctx context.Context, db *store.DB) (string, error) {
	return store.Update(ctx, db, func(tx *store.Tx) (string, error) { return issue(tx, login, nil, loginLife) })
}

// NewAgentToken returns a bearer token that speaks for one Session.
func NewAgentToken(ctx context.Context, db *store.DB, session *sessions.Session) (string, error) {
	return store.Update(ctx, db, func(tx *store.Tx) (string, error) {
		return issue(tx, store.Agent, session, agentLife)
	})
}

// Unauthorized is the answer to a missing, used or expired secret.
func Unauthorized() error {
	return fault.New("UNAUTHORIZED", "you are not signed in").
		Hint("Run `comet workbench`, which opens a fresh link; each works once.")
}

// SignIn spends a link's secret, and returns the human's cookie.
func SignIn(ctx context.Context, db *store.DB, secret string) (string, error) {
	return store.Update(ctx, db, func(tx *store.Tx) (string, error) {
		spent, err := tx.Changed("DELETE "+live, text.Hash(secret), login, tx.Timestamp())
		if err != nil {
			return "", err
		}
		if spent == 0 {
			return "", Unauthorized()
		}
		return issue(tx, store.Human, nil, HumanLife)
	})
}

// CheckHuman refuses anything but a live cookie.
func CheckHuman(tx *store.Tx, cookie string) error {
	valid, err := tx.Exists("SELECT 1 "+live, text.Hash(cookie), store.Human, tx.Timestamp())
	if err != nil || valid {
		return err
	}
	return Unauthorized()
}

// SessionOf returns the Session that a bearer token speaks for.
func SessionOf(tx *store.Tx, token string) (*sessions.Session, error) {
	var issued struct {
		SessionID string `db:"session_id"`
		Worktree  string `db:"worktree"`
	}
	_, err := tx.Get(&issued, "SELECT session_id, worktree "+live, text.Hash(token), store.Agent, tx.Timestamp())
	if err != nil {
		return nil, err
	}
	session, err := sessions.Load(tx, issued.SessionID)
	if err != nil {
		return nil, err
	}
	if session == nil || session.Worktree != issued.Worktree {
		return nil, fault.New("UNAUTHORIZED", "the token is unknown, has expired, or its Session has moved").
			Hint("Get another with `comet workbench --agent-token`.")
	}
	return session, nil
}

// Forget removes the tokens of some Sessions, and all that expired before the cutoff.
func Forget(tx *store.Tx, sessionIDs store.List[string], cutoff string) error {
	const remove = "DELETE FROM tokens WHERE expires_at < ? OR session_id IN (SELECT value FROM json_each(?))"
	return tx.Exec(remove, cutoff, sessionIDs)
}

// The kind of secret that a link carries. The other kinds are those of store.Actor.
const login = "login"
