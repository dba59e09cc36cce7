package store

import (
	"encoding/json"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

type receipt struct {
	RequestHash string `db:"request_hash"`
	Result      string `db:"result"`
}

// CheckOperationID refuses an ID that is too short to be unique, or not plain.
func CheckOperationID(id string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:.-"
	if len(id) < 8 || len(id) > 160 || strings.Trim(id, allowed) != "" {
		return fault.New("INVALID_OPERATION_ID", "operationId must be 8 to 160 letters, digits and _ : . -").
			Hint("Make up a unique one, and keep it for retries.")
	}
	return nil
}

// Receipt returns the stored result of an operation, or nil.
func Receipt[T any](tx *Tx, scope, id string) (*T, error) {
	result, _, err := loadReceipt[T](tx, scope, id)
	return result, err
}

func loadReceipt[T any](tx *Tx, scope, id string) (result *T, requestHash string, err error) {
	stored, err := One[receipt](tx, "SELECT request_hash, result FROM receipts WHERE scope = ? AND id = ?", scope, id)
	if stored == nil {
		return nil, "", err
	}
	result = new(T)
	return result, stored.RequestHash, json.Unmarshal([]byte(stored.Result), result)
}

// Once runs do, unless this request has been run under this ID: then it returns
// the first result. The same ID with another request is refused.
func Once[T any](tx *Tx, scope, id string, request any, do func() (*T, error)) (result *T, duplicate bool, err error) {
	hash := text.Hash(text.Encode(request))
	result, earlier, err := loadReceipt[T](tx, scope, id)
	switch {
	case err != nil:
		return nil, false, err
	case result != nil && earlier != hash:
		return nil, false, fault.New("ID_REUSED", "%s was already used for a different request", id).
			Hint("Resend the first request unchanged, or give this one a new ID.")
	case result != nil:
		return result, true, nil
	}
	if result, err = do(); err != nil {
		return nil, false, err
	}
	err = tx.Exec("INSERT INTO receipts VALUES (?, ?, ?, ?, ?)", scope, id, hash, text.Encode(result), tx.Timestamp())
	return result, false, err
}
