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

func issue(tx *store.Tx, kind string, session *sessions.Session, life time.Duration) (string, error) {
	secret, session := rand.Text(), cmp.Or(session, &sessions.Session{})
	return secret, cmp.Or(tx.Exec("DELETE FROM tokens WHERE expires_at <= ?", tx.Timestamp()),
		tx.Exec("INSERT INTO tokens VALUES (?, ?, ?, ?, ?)", text.Hash(secret), kind, session.ID, session.Worktree, store.Timestamp(tx.Now.Add(life))))
}

// NewLogin returns the secret of a link that signs the human in, once.
func NewLogin(ctx context.Context, db *store.DB) (string, error) {
	return store.Update(ctx, db, func(tx *store.Tx) (string, error) { return issue(tx, "login", nil, loginLife) })
}

// NewAgentToken returns a bearer token that speaks for one Session.
func NewAgentToken(ctx context.Context, db *store.DB, session *sessions.Session) (string, error) {
	return store.Update(ctx, db, func(tx *store.Tx) (string, error) { return issue(tx, store.Agent, session, agentLife) })
}

// Unauthorized is the answer to a missing, used or expired secret.
func Unauthorized() error {
	return fault.New("UNAUTHORIZED", "you are not signed in").Hint("Run `comet workbench`, which opens a fresh link; each works once.")
}

// SignIn spends a link's secret, and returns the human's cookie.
func SignIn(ctx context.Context, db *store.DB, login string) (string, error) {
	return store.Update(ctx, db, func(tx *store.Tx) (string, error) {
		n, err := tx.Changed("DELETE FROM tokens WHERE hash = ? AND kind = 'login' AND expires_at > ?", text.Hash(login), tx.Timestamp())
		if n == 0 {
			return "", cmp.Or(err, Unauthorized())
		}
		return issue(tx, store.Human, nil, HumanLife)
	})
}

// CheckHuman refuses anything but a live cookie.
func CheckHuman(tx *store.Tx, cookie string) error {
	valid, err := tx.Exists("SELECT 1 FROM tokens WHERE hash = ? AND kind = 'human' AND expires_at > ?", text.Hash(cookie), tx.Timestamp())
	if !valid {
		return cmp.Or(err, Unauthorized())
	}
	return nil
}

// SessionOf returns the Session that a bearer token speaks for.
func SessionOf(tx *store.Tx, token string) (*sessions.Session, error) {
	session, err := store.One[sessions.Session](tx, `SELECT s.* FROM tokens t JOIN sessions s ON s.id = session_id AND s.worktree = t.worktree
		WHERE hash = ? AND kind = 'agent' AND expires_at > ?`, text.Hash(token), tx.Timestamp())
	if session == nil {
		return nil, cmp.Or(err, fault.New("UNAUTHORIZED", "the token is unknown, has expired, or its Session has moved").Hint("Get another with `comet workbench --agent-token`."))
	}
	return session, nil
}
