package cli

import (
	"encoding/csv"
	"fmt"
	"strings"
	"time"

	"comet/engine/store"
	"comet/engine/text"
)

type sqlCmd struct {
	Query     string `arg:"" help:"One SELECT. The views that start with v_ are stable."`
	CSV       bool   `name:"csv" help:"Print CSV."`
	TimeoutMS int    `name:"timeout-ms" default:"5000" help:"Give up after this long, from 1 to 600000."`
}

type queryResult struct {
	Columns []string         `json:"columns"`
	Rows    []map[string]any `json:"rows"`
}

func (cmd *sqlCmd) run(c *call) (*reply, error) {
	switch {
	case cmd.CSV && c.JSON:
		return nil, c.usage("give either --csv or --json")
	case cmd.TimeoutMS < 1 || cmd.TimeoutMS > 600_000:
		return nil, c.usage("--timeout-ms must be from 1 to 600000")
	}
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	// SQL is also how a broken project is looked into, so it answers even if the rows cannot be refreshed.
	if service, err := c.workflow(); err == nil {
		_ = service.Refresh(c.ctx)
	}
	table, err := db.Query(c.ctx, cmd.Query, time.Duration(cmd.TimeoutMS)*time.Millisecond)
	switch {
	case err != nil:
		return nil, err
	case c.JSON:
		return &reply{data: asObjects(table), text: text.Count(len(table.Rows), "row")}, nil
	case cmd.CSV:
		var out strings.Builder
		err := csv.NewWriter(&out).WriteAll(asText(table, "", csvCell))
		return &reply{text: out.String(), verbatim: true}, err
	}
	onOneLine := strings.NewReplacer("\n", `\n`, "\t", " ").Replace
	return &reply{text: columns(asText(table, "NULL", onOneLine))}, nil
}

// asObjects numbers repeated column names, which one object could not hold.
func asObjects(table *store.Table) queryResult {
	result := queryResult{Columns: []string{}, Rows: make([]map[string]any, len(table.Rows))}
	seen := map[string]int{}
	for _, name := range table.Columns {
		seen[name]++
		if seen[name] > 1 {
			name = fmt.Sprintf("%s:%d", name, seen[name])
		}
		result.Columns = append(result.Columns, name)
	}
	for n, row := range table.Rows {
		result.Rows[n] = make(map[string]any, len(row))
		for i, cell := range row {
			result.Rows[n][result.Columns[i]] = cell
		}
	}
	return result
}

func asText(table *store.Table, null string, escape func(string) string) [][]string {
	rows := [][]string{make([]string, len(table.Columns))}
	for i, name := range table.Columns {
		rows[0][i] = escape(name)
	}
	for _, row := range table.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			switch value := cell.(type) {
			case nil:
				cells[i] = null
			case string:
				cells[i] = escape(value)
			case []byte:
				cells[i] = fmt.Sprintf("x'%x'", value)
			default:
				cells[i] = fmt.Sprint(value)
			}
		}
		rows = append(rows, cells)
	}
	return rows
}

// csvCell keeps a spreadsheet from taking text for a formula.
func csvCell(s string) string {
	s = text.Printable(s)
	if strings.IndexAny(strings.TrimLeft(s, " \n"), "=+-@\t") == 0 {
		return "'" + s
	}
	return s
}
