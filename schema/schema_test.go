package schema

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func openNew(t *testing.T) (*sql.DB, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a b#%", "comet.db")
	db, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db, path
}

func value(t *testing.T, db *sql.DB, query string) (result string) {
	t.Helper()
	if err := db.QueryRow(query).Scan(&result); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return result
}

// Before 3.51.3, a checkpoint that raced another process's write could corrupt the file.
func TestSQLiteHasTheWALResetFix(t *testing.T) {
	db, _ := openNew(t)
	v := make([]int, 3)
	if _, err := fmt.Sscanf(value(t, db, "SELECT sqlite_version()"), "%d.%d.%d", &v[0], &v[1], &v[2]); err != nil || slices.Compare(v, []int{3, 51, 3}) < 0 {
		t.Errorf("SQLite is %v: %v", v, err)
	}
}

// The driver ignores a misspelt setting without a word.
func TestNewDatabaseIsDurablePrivateAndCurrent(t *testing.T) {
	db, path := openNew(t)
	for query, want := range map[string]any{
		"PRAGMA journal_mode": "wal", "PRAGMA synchronous": 2, "PRAGMA foreign_keys": 1, "PRAGMA fullfsync": 1, "PRAGMA busy_timeout": BusyTimeout.Milliseconds(),
		"PRAGMA page_size": pageSize, "PRAGMA user_version": Version, "SELECT max(version_id) FROM goose_db_version": Version,
		"SELECT count(*) FROM pragma_table_list WHERE type = 'table' AND NOT strict AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'goose%'": 0,
	} {
		if got := value(t, db, query); got != fmt.Sprint(want) {
			t.Errorf("%s gives %s, want %v", query, got, want)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("%v, %v", info, err)
	}
}

func TestNewerSchemaIsRefused(t *testing.T) {
	db, path := openNew(t)
	if _, err := db.Exec(fmt.Sprint("PRAGMA user_version = ", Version+1)); err != nil {
		t.Fatal(err)
	}
	_, err := Open(t.Context(), path)
	if newer, ok := errors.AsType[*NewerError](err); !ok || newer.Found != Version+1 {
		t.Errorf("got %v", err)
	}
}

func TestEmptiedFileIsNotTakenForANewDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "comet.db")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), path); !errors.Is(err, ErrNotComet) {
		t.Errorf("got %v", err)
	}
}
