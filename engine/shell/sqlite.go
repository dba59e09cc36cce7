package shell

import (
	"slices"
	"strings"
	"unicode"
)

// sqlite takes a run of sqlite3 for a write to its database, unless every statement is known only to read.
func (a *analyzer) sqlite(args []string, line string) {
	database, statements := splitFirst(operands(args, "-cmd -init -separator -newline -nullvalue"))
	if len(statements) == 0 && a.stdin != "" {
		statements = []string{a.stdin}
	}
	known := len(statements) > 0 && !hasAny(args, "-init")
	script := strings.Join(append(statements, option(args, "-cmd")), "\n;")
	if hasAny(args, "-readonly --readonly") || known && onlyReads(script) {
		return
	}
	if !among(firstOr(database, ""), ":memory:") {
		a.writeAll(database, Write{}, line)
	}
	a.unverified(line)
}

func onlyReads(script string) bool {
	var sql []string
	for line := range strings.Lines(strings.ToLower(withoutLiterals(script))) {
		line = strings.TrimLeft(line, " \t")
		command := firstOr(strings.Fields(strings.TrimPrefix(line, ";")), "")
		if !strings.HasPrefix(command, ".") {
			sql = append(sql, line)
		} else if !among(command, readingDotCommands) {
			return false
		}
	}
	for statement := range strings.SplitSeq(strings.Join(sql, " "), ";") {
		if !isReadingStatement(statement) {
			return false
		}
	}
	return !strings.Contains(script, unknown)
}

const readingDotCommands = ".schema .fullschema .tables .indexes .indices .databases .dbinfo .dump .mode .header " +
	".headers .width .timer .separator .nullvalue .quit .exit"

func isReadingStatement(statement string) bool {
	words := strings.FieldsFunc(statement, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(w string) bool { return among(w, list) })
	}
	switch firstOr(words, "") {
	case "", "select", "values", "explain":
		return !has("writefile")
	case "with":
		return !has("insert update delete into writefile")
	case "pragma":
		const lookups = "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list " +
			"foreign_key_check integrity_check quick_check"
		const ofConnection = "foreign_keys busy_timeout query_only cache_size"
		sets := strings.ContainsAny(statement, "=(")
		return has(lookups) || has(ofConnection) || !sets && !has("optimize incremental_vacuum wal_checkpoint")
	}
	return false
}

// withoutLiterals empties the strings of SQL, whose words and semicolons mean nothing.
func withoutLiterals(script string) string {
	pieces := strings.Split(script, "'")
	if len(pieces)%2 == 0 || strings.Contains(script, "--") || strings.Contains(script, "/*") {
		return script // a quote may be no string's
	}
	for i := 1; i < len(pieces); i += 2 {
		pieces[i] = ""
	}
	return strings.Join(pieces, "'")
}
