package probe

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryRowInBothLanguages(t *testing.T) {
	login := Candidate{Name: "add-login", Phase: "build", Words: "Sign in with a password. 支持密码登录。"}
	one := func(edit func(*Candidate)) Facts {
		c := login
		edit(&c)
		return Facts{Candidates: []Candidate{c}}
	}
	sole := []Candidate{login}
	two := []Candidate{login, {Name: "add-login-form", Phase: "open"}}
	resume := [2]string{"Continue, please.", "请继续"}
	tests := []struct {
		facts          Facts
		requests       [2]string
		action, reason string
		options        string
	}{
		{Facts{InFlow: true, Candidates: sole}, resume, outOfScope, "already in Comet flow", ""},
		{Facts{Candidates: sole}, [2]string{"Don’t use Comet; continue", "不要用 Comet，继续"}, outOfScope, "user opted out of Comet resume", ""},
		{Facts{Candidates: sole}, [2]string{"Do not continue", "不要继续"}, outOfScope, "user opted out of Comet resume", ""},
		{Facts{Disabled: true, Candidates: sole}, resume, outOfScope, "ambient resume is disabled", ""},
		{Facts{BadConfig: "line 1"}, resume, askUser, "project config is invalid", "repair skip"},
		{one(func(c *Candidate) { c.Invalid, c.Recorded = "edited", true }), resume, askUser, "change state is invalid", "restore adopt"},
		{one(func(c *Candidate) { c.Invalid = "malformed" }), resume, askUser, "change state is invalid", "repair skip"},
		{Facts{Dirty: []string{"a.go"}}, resume, "none", "no active Comet changes", ""},
		{Facts{Candidates: two}, resume, askUser, "multiple active changes require a change name", "resume:add-login resume:add-login-form new-work"},
		{Facts{Candidates: sole, Dirty: []string{"100%s.go"}}, resume, askUser, "uncommitted worktree changes require attribution", "current other explain"},
		{one(func(c *Candidate) { c.Undelivered = true }), resume, askUser, "archived change has pending delivery", "deliver new-work"},
		{one(func(c *Candidate) { c.Stateless = true }), resume, askUser, "active OpenSpec change is missing Comet state", "init:full init:hotfix init:tweak adopt not-comet"},
		{one(func(c *Candidate) { c.Decision = Paused }), resume, askUser, "active change is at a decision point", "resume:add-login decide"},
		{Facts{Candidates: two}, [2]string{"On to ADD-LOGIN.", "做add-login吧"}, autoResume, "request names an active change", ""},
		{Facts{Candidates: sole}, [2]string{"How is a password hashed?", "密码登录是什么？"}, outOfScope, "user asked a question without workflow work", ""},
		{Facts{Candidates: sole}, resume, autoResume, "single active change and request is related", ""},
		{Facts{Candidates: sole, NonTrivial: true}, [2]string{"Hash the password", "给密码登录加上限流"}, autoResume, "single active change and request is related", ""},
		{Facts{Candidates: sole, NonTrivial: true}, [2]string{"Discontinue the old theme", "换一个主题"}, askUser, "single active change exists but request looks unrelated", "resume:add-login new-work"},
		{Facts{Candidates: sole}, [2]string{"Thanks", "谢谢"}, outOfScope, "request is not workflow work", ""},
	}
	var reached []string
	for _, test := range tests {
		for i, words := range test.requests {
			test.facts.Request = words
			got := Decide(test.facts)
			reached = append(reached, got.Reason)
			var ids []string
			wording := []string{got.Question}
			for _, option := range got.Options {
				ids, wording = append(ids, option.ID), append(wording, option.Label)
			}
			if got.Action != test.action || got.Reason != test.reason || strings.Join(ids, " ") != test.options {
				t.Errorf("%q: got %s (%s) with %v, want %s (%s) with %s", words, got.Action, got.Reason, ids, test.action, test.reason, test.options)
			}
			if resumes := got.Action == autoResume; (got.NextCommand != "") != resumes || resumes && got.ChangeName != "add-login" {
				t.Errorf("%q: %s has the command %q, for %q", words, got.Action, got.NextCommand, got.ChangeName)
			}
			for _, line := range wording {
				if got.Action == askUser && (line == "" || strings.Contains(line, "%!") || request(line).chinese() != (i == 1)) {
					t.Errorf("%q is answered with %q", words, line)
				}
			}
		}
	}
	for _, row := range new(situation).table() {
		if !slices.Contains(reached, row.reason) {
			t.Errorf("no case reaches %q", row.reason)
		}
	}
}

func TestAComplaintIsNoOptOut(t *testing.T) {
	for _, words := range []request{"i can't resume the change", "it does not resume", "why doesn't it use comet?"} {
		if words.optsOut() {
			t.Errorf("%q opts out", words)
		}
	}
}
