package cli

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func TestEveryJSONInputShowsItsShape(t *testing.T) {
	count := 0
	for _, cmd := range commands() {
		var help bytes.Buffer
		asked := &call{Process: Process{Args: append(strings.Fields(cmd.name), "--help"), Stdout: &help}}
		if _, err := asked.parse(); err != nil {
			t.Fatal(err)
		}
		takesJSON := strings.Contains(help.String(), "--input") || strings.Contains(help.String(), "--file=FILE")
		if !takesJSON || strings.HasPrefix(cmd.summary, "Always refused") {
			continue
		}
		count++
		command, ok := cmd.make().(shaped)
		if !ok || !json.Valid([]byte(command.shape())) || !strings.Contains(help.String(), command.shape()) {
			t.Errorf("the help of %s shows no valid shape", cmd.name)
		}
	}
	if count < 11 {
		t.Errorf("only %d commands were found", count)
	}
}
