package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"comet/engine/text"
)

// Get scans one row into dest and reports whether there was one.
func (tx *Tx) Get(dest any, query string, args ...any) (bool, error) {
	err := tx.run(query, func(stmt *sqlx.Stmt) error { return stmt.GetContext(tx.ctx, dest, args...) })
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// One returns the query's first row, or nil.
func One[T any](tx *Tx, query string, args ...any) (*T, error) {
	row := new(T)
	if found, err := tx.Get(row, query, args...); !found {
		return nil, err
	}
	return row, nil
}

// All returns the query's rows, never as nil.
func All[T any](tx *Tx, query string, args ...any) ([]T, error) {
	rows := []T{}
	err := tx.run(query, func(stmt *sqlx.Stmt) error { return stmt.SelectContext(tx.ctx, &rows, args...) })
	return rows, err
}

// Each calls fn for the query's rows in turn, holding only one in memory.
func Each[T any](tx *Tx, fn func(*T) error, query string, args ...any) error {
	if tx.ended != nil {
		return tx.ended
	}
	rows, err := tx.conn.QueryxContext(tx.ctx, query, args...) // not a kept statement, which fn might run too
	if err != nil {
		return tx.noteFailure(err)
	}
	defer rows.Close()
	for rows.Next() {
		row := new(T)
		if err := rows.StructScan(row); err != nil {
			return err
		}
		if err := fn(row); err != nil {
			return err
		}
	}
	return tx.noteFailure(rows.Err())
}

// Exists reports whether the query has a row.
func (tx *Tx) Exists(query string, args ...any) (exists bool, err error) {
	_, err = tx.Get(&exists, "SELECT EXISTS ("+query+")", args...)
	return exists, err
}

// Exec runs a statement.
func (tx *Tx) Exec(query string, args ...any) error {
	_, err := tx.Changed(query, args...)
	return err
}

// Changed runs a statement and returns how many rows it changed. An update that
// names the expected old state in its WHERE changes none for a stale writer.
func (tx *Tx) Changed(query string, args ...any) (int, error) {
	var result sql.Result
	err := tx.run(query, func(stmt *sqlx.Stmt) (err error) {
		result, err = stmt.ExecContext(tx.ctx, args...)
		return err
	})
	if err != nil {
		return 0, err
	}
	n, err := result.RowsAffected()
	return int(n), err
}

// ExecEach runs a statement for each of n rows.
func (tx *Tx) ExecEach(query string, n int, args func(i int) []any) error {
	for i := range n {
		if err := tx.Exec(query, args(i)...); err != nil {
			return err
		}
	}
	return nil
}

// Put inserts a struct's db-tagged fields into table, or updates the row that
// has the same key columns.
func (tx *Tx) Put(table, key string, row any) error {
	names, values := columns(reflect.Indirect(reflect.ValueOf(row)))
	// Assigning a key, even its own value, makes SQLite search the tables that refer to it.
	keys := strings.Split(key, ", ")
	others := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(keys, name) })
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)",
		table, strings.Join(names, ", "), strings.Repeat(", ?", len(names)-1))
	update := fmt.Sprintf(" ON CONFLICT (%s) DO UPDATE SET (%s) = (excluded.%s)",
		key, strings.Join(others, ", "), strings.Join(others, ", excluded."))
	return tx.Exec(insert+update, values...)
}

func columns(row reflect.Value) (names []string, values []any) {
	for field, value := range row.Fields() {
		if name := field.Tag.Get("db"); field.Anonymous && name == "" {
			innerNames, innerValues := columns(value)
			names, values = append(names, innerNames...), append(values, innerValues...)
		} else if name != "" && name != "-" {
			names, values = append(names, name), append(values, value.Interface())
		}
	}
	return names, values
}

// Meta returns a project-wide value, or "".
func (tx *Tx) Meta(key string) (value string, err error) {
	_, err = tx.Get(&value, "SELECT value FROM meta WHERE key = ?", key)
	return value, err
}

// SetMeta stores a project-wide value; "" removes it.
func (tx *Tx) SetMeta(key, value string) error {
	if value == "" {
		return tx.Exec("DELETE FROM meta WHERE key = ?", key)
	}
	return tx.Exec("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)
}

// List is a slice kept in one column as a JSON array.
type List[T any] []T

// Value implements driver.Valuer.
func (l List[T]) Value() (driver.Value, error) { return text.Encode(text.List(l)), nil }

// Scan implements sql.Scanner.
func (l *List[T]) Scan(src any) error { return ScanJSON(src, l) }

// ScanJSON decodes a JSON column.
func ScanJSON(src, dest any) error {
	encoded, ok := src.(string)
	if !ok {
		return fmt.Errorf("a JSON column holds %T", src)
	}
	return json.Unmarshal([]byte(encoded), dest)
}
