package store

import "testing"

func TestASecondStatementIsToldFromTextAndComments(t *testing.T) {
	for query, want := range map[string]bool{
		"SELECT 1":                           false,
		";SELECT 1;; \n":                     false,
		"SELECT 'a;''b' AS \"c;d\", 1 [e;f]": false,
		"SELECT 1; -- SELECT 2":              false,
		"SELECT 1 /* ; */ + 2; /* open":      false,
		"SELECT 1; SELECT 2":                 true,
		"SELECT '--'; /**/ -- a\nSELECT 2":   true,
	} {
		if got := hasSeveralStatements(query); got != want {
			t.Errorf("%q: %v", query, got)
		}
	}
}
