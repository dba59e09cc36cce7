package host_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"comet/engine/host"
	"comet/engine/text"
)

// exchange is one entry of testdata/NAME.yaml: what a host sends, what comet
// must read from that, and how it must word an answer.
type exchange struct {
	Name  string
	Event host.Event
	Input string

	// Payload leaves out the tool's raw arguments and result, and MayBlockStop unless the event is a stop.
	Payload     host.Payload
	Kind        host.ToolKind
	ExitedBadly bool

	Answer host.Answer
	// Reply is left out where nothing is printed.
	Reply string
}

func exchangesOf(t *testing.T, h host.Description) (exchanges []exchange) {
	name := "testdata/" + h.Name + ".yaml"
	raw, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	// By way of JSON, whose decoder takes Go's field names and refuses a misspelt one.
	var entries any
	if err := yaml.Unmarshal(raw, &entries); err != nil {
		t.Fatal(err)
	}
	if err := text.JSON(name, []byte(text.Encode(entries)), &exchanges); err != nil {
		t.Fatal(err)
	}
	return exchanges
}

func TestEveryHostsExchanges(t *testing.T) {
	for _, h := range host.All() {
		t.Run(h.Name, func(t *testing.T) {
			exchanges := exchangesOf(t, h)
			for _, e := range exchanges {
				t.Run(e.Name, func(t *testing.T) {
					checkReading(t, h, e)
					checkBorrowing(t, h, e)
					checkReply(t, h, e)
				})
			}
			if !slices.ContainsFunc(exchanges, func(e exchange) bool { return e.Answer.Denial != "" }) {
				t.Error("no exchange shows a denial")
			}
			if !slices.ContainsFunc(exchanges, func(e exchange) bool { return e.Event == host.SessionStart }) {
				t.Error("no exchange shows the start of a conversation")
			}
		})
	}
}

func checkReading(t *testing.T, h host.Description, e exchange) {
	payload, err := h.Read([]byte(e.Input))
	if err != nil {
		t.Fatal(err)
	}
	if kind := h.KindOf(payload.Tool.Name); kind != e.Kind {
		t.Errorf("the tool's kind is %q, not %q", kind, e.Kind)
	}
	if badly := h.ExitedBadly != nil && h.ExitedBadly(payload.Tool.Result); badly != e.ExitedBadly {
		t.Errorf("ExitedBadly is %v", badly)
	}
	payload.Tool.Arguments, payload.Tool.Result = nil, nil
	if e.Event != host.Stop {
		payload.MayBlockStop = false
	}
	if diff := cmp.Diff(e.Payload, payload); diff != "" {
		t.Errorf("the payload (-want +got):\n%s", diff)
	}
}

func checkBorrowing(t *testing.T, h host.Description, e exchange) {
	if other, borrowed := h.Borrower([]byte(e.Input)); borrowed {
		t.Errorf("the input is taken for %s's", other.Title)
	}
	if h.Borrows == nil {
		return
	}
	lender, _ := host.Named(h.Borrows.From)
	if borrower, _ := lender.Borrower([]byte(e.Input)); borrower.Name != h.Name {
		t.Errorf("the hooks of %s do not recognise the input", h.Borrows.From)
	}
}

func checkReply(t *testing.T, h host.Description, e exchange) {
	var want, got any
	if e.Reply != "" {
		if err := json.Unmarshal([]byte(e.Reply), &want); err != nil {
			t.Fatal(err)
		}
	}
	if err := json.Unmarshal([]byte(text.Encode(h.Reply(e.Event, e.Answer))), &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the reply (-want +got):\n%s", diff)
	}
}
