package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"modernc.org/libc"
	"modernc.org/sqlite"
	limit "modernc.org/sqlite/lib"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/schema"
)

// QueryTimeout is the default time limit of Query.
const QueryTimeout = 5 * time.Second

// Table is the result of a user's query.
type Table struct {
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
}

// Query runs a user's SQL on a connection of its own that can only read.
func (db *DB) Query(ctx context.Context, query string, timeout time.Duration) (*Table, error) {
	pool := schema.Connect(db.project.DBPath)
	defer pool.Close()
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, explain(db.project.DBPath, err)
	}
	defer conn.Close()
	if err := confine(ctx, conn); err != nil {
		return nil, explain(db.project.DBPath, err)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	stop, err := interruptWhenDone(ctx, conn)
	if err != nil {
		return nil, err
	}
	defer stop()
	table, err := collect(ctx, conn, query)
	code := sqliteCode(err)
	switch {
	case err == nil && hasSeveralStatements(query):
		return nil, fault.New("SQL_INVALID", "there is more than one statement, and only the last would be shown").
			Hint("Run each by itself, or join them with UNION ALL.")
	case err == nil:
		return table, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fault.New(fault.Timeout, "the query ran for more than %v", timeout).
			Hint("Narrow it with WHERE or LIMIT.")
	case code == limit.SQLITE_AUTH || code == limit.SQLITE_READONLY || strings.Contains(err.Error(), "authoriz"):
		return nil, fault.New("SQL_READ_ONLY", "only reading is allowed here").
			Hint("Use SELECT. State changes through comet's commands, which keep the journal true.")
	case code == limit.SQLITE_ERROR || code == limit.SQLITE_TOOBIG || code == 0 && fault.Is(err, fault.Internal):
		message := strings.TrimSuffix(strings.TrimPrefix(err.Error(), "SQL logic error: "), " (1)")
		return nil, fault.New("SQL_INVALID", "%s", message).
			Hint("List the views with: comet sql \"SELECT name FROM sqlite_schema WHERE type = 'view'\"")
	}
	return nil, explain(db.project.DBPath, err)
}

func confine(ctx context.Context, conn *sql.Conn) error {
	if _, err := conn.ExecContext(ctx, "PRAGMA query_only = 1"); err != nil {
		return err
	}
	if _, err := sqlite.Limit(conn, limit.SQLITE_LIMIT_LENGTH, 2*files.MaxRequest); err != nil {
		return err
	}
	return conn.Raw(func(raw any) error { return raw.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(readsOnly) })
}

// interruptWhenDone ends conn's query with ctx. The driver does so only until the
// first row, and exports neither sqlite3_interrupt nor the handle that it takes.
func interruptWhenDone(ctx context.Context, conn *sql.Conn) (stop func(), err error) {
	var handle uintptr
	err = conn.Raw(func(raw any) error {
		handle = handleOf(raw)
		return nil
	})
	if err != nil {
		return nil, err
	}
	interrupted := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		defer close(interrupted)
		tls := libc.NewTLS()
		defer tls.Close()
		limit.Xsqlite3_interrupt(tls, handle)
	})
	return func() {
		if !prevent() {
			<-interrupted // the handle must outlive the call
		}
	}, nil
}

const readingPragmas = `table_info table_xinfo table_list index_list index_info foreign_key_list
	foreign_key_check integrity_check quick_check page_count freelist_count data_version`

func readsOnly(action sqlite.AuthorizerActionCode, name, _, _, _ string) sqlite.AuthorizerReturnCode {
	allowed := false
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive:
		allowed = true
	case sqlite.AuthPragma:
		allowed = slices.Contains(strings.Fields(readingPragmas), strings.ToLower(name))
	case sqlite.AuthUpdate:
		// Asked when a virtual table such as json_each is first used. query_only stops a real write.
		allowed = name == "sqlite_master"
	}
	if allowed {
		return sqlite.AuthorizerOK
	}
	return sqlite.AuthorizerDeny
}

func collect(ctx context.Context, conn *sql.Conn, query string) (*Table, error) {
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	table := &Table{Rows: [][]any{}}
	if table.Columns, err = rows.Columns(); err != nil {
		return nil, err
	}
	if len(table.Columns) == 0 {
		return nil, errors.New("there is no SELECT in the query")
	}
	for size := 0; rows.Next(); {
		row, cells := make([]any, len(table.Columns)), make([]any, len(table.Columns))
		for i := range row {
			cells[i] = &row[i]
		}
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		for i, cell := range row {
			if number, ok := cell.(float64); ok && math.IsInf(number, 0) { // JSON has no infinity
				row[i] = fmt.Sprint(number)
			}
			size += cellSize(cell)
		}
		if size > files.MaxRequest {
			return nil, fault.New("TOO_LARGE", "the result is larger than the limit of 16 MiB").
				Hint("Narrow it with WHERE or LIMIT.")
		}
		table.Rows = append(table.Rows, row)
	}
	return table, rows.Err()
}

func cellSize(cell any) int {
	const overhead = 16
	switch value := cell.(type) {
	case string:
		return overhead + len(value)
	case []byte:
		return overhead + len(value)
	}
	return overhead
}
