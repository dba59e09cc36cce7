package probe

import (
	"testing"

	"comet/engine/text"
)

func FuzzRequest(f *testing.F) {
	f.Add("continue add-login, please", "People need to log in")
	f.Add("继续做登录功能？", "用户需要登录功能")
	f.Fuzz(func(t *testing.T, request, proposal string) {
		facts := Facts{Request: request, NonTrivial: true, Candidates: []Candidate{{Name: "add-login", Phase: "build", Words: proposal}}}
		first := text.Encode(Decide(facts))
		if again := text.Encode(Decide(facts)); first == "null" || again != first {
			t.Errorf("got %s, and then %s", first, again)
		}
	})
}
