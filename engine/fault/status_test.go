package fault_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"comet/engine/fault"
)

// Each line of the file is a code, its exit status and its HTTP status, as they were released.
func TestReleasedCodesKeepTheirStatuses(t *testing.T) {
	released, err := os.ReadFile("testdata/released-statuses.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(released)) {
		var code string
		var exit, http int
		if _, err := fmt.Sscan(line, &code, &exit, &http); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		if got := fault.ExitStatus(code); got != exit {
			t.Errorf("%s exits with %d, and was released with %d", code, got, exit)
		}
		if got := fault.HTTPStatus(code); got != http {
			t.Errorf("%s answers with %d, and was released with %d", code, got, http)
		}
	}
}

// A new code is a refusal until the table lists it, which is easy to forget.
func TestACodeThatNamesAStatusIsInTheTable(t *testing.T) {
	refusal := fault.HTTPStatus("CONFLICT")
	for code := range codesInSource(t, os.DirFS("../..")) {
		for _, word := range []string{"INVALID", "NOT_FOUND", "TOO_LARGE", "FORBIDDEN", "DATABASE_"} {
			if strings.Contains(code, word) && fault.HTTPStatus(code) == refusal {
				t.Errorf("%s is answered as a conflict: list it in status.go", code)
			}
		}
	}
}
