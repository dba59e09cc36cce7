package signals

import (
	"comet/engine/store"
)

const languageKey = "record_language"

// Language returns the language that memories are written in: zh, en, or "" if nobody has chosen.
func Language(tx *store.Tx) (string, error) { return tx.Meta(languageKey) }

// SetLanguage chooses it for the whole project.
func SetLanguage(tx *store.Tx, actor store.Actor, language string) error {
	if current, err := Language(tx); err != nil || current == language {
		return err
	}
	if err := tx.SetMeta(languageKey, language); err != nil {
		return err
	}
	return tx.Log(store.Entry{Actor: actor, Kind: "project.language", Summary: "records are written in " + language})
}
