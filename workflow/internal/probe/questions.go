package probe

import (
	"cmp"
	"fmt"

	"comet/engine/text"
)

// Option is one real answer to a question, with the command that follows from it, if any.
type Option struct {
	ID    string   `json:"id"`
	Label string   `json:"label"`
	Argv  []string `json:"argv,omitempty"`
}

// say writes in the language of the request.
func (s *situation) say(english, chinese string, args ...any) string {
	if s.request.chinese() {
		return fmt.Sprintf(chinese, args...)
	}
	return fmt.Sprintf(english, args...)
}

func recoverArgv(name string) []string {
	return []string{"comet", "state", "check", name, "--recover", "--json"}
}

func (s *situation) resume(c Candidate) Option {
	phase := cmp.Or(string(c.Phase), s.say("no state", "无状态"))
	return Option{"resume:" + c.Name, s.say("Continue %s (%s)", "继续 %s（%s）", c.Name, phase), recoverArgv(c.Name)}
}

func (s *situation) newWork() Option {
	return Option{ID: "new-work", Label: s.say("This is new work: start a new change", "这是新的工作：开始新的 change")}
}

func (s *situation) skip() Option {
	return Option{ID: "skip", Label: s.say("Do this request without comet", "本次请求不使用 comet")}
}

func repair(label string) Option { return Option{"repair", label, []string{"comet", "doctor"}} }

func askConfig(s *situation) (string, []Option) {
	question := s.say("comet's configuration cannot be read: %s. How should this go on?",
		"无法读取 comet 配置：%s。接下来怎么做？", s.BadConfig)
	return question, []Option{repair(s.say("Repair the configuration first", "先修复配置")), s.skip()}
}

func askState(s *situation) (string, []Option) {
	name, cause := s.change.Name, s.change.Invalid
	if !s.change.Recorded {
		question := s.say("The state of %s cannot be used: %s. How should this go on?",
			"%s 的状态不可用：%s。接下来怎么做？", name, cause)
		mend := repair(s.say("Mend it first, from Git or a backup", "先从 Git 或备份修复"))
		return question, []Option{mend, s.skip()}
	}
	question := s.say("The state of %s cannot be used: %s. Which copy is right?",
		"%s 的状态不可用：%s。以哪一份为准？", name, cause)
	database := s.say("The database: rewrite the file from it", "以数据库为准，重写文件")
	file := s.say("The file: mend it, then adopt it", "以文件为准，修好后采纳")
	return question, []Option{
		{"restore", database, []string{"comet", "state", "restore", name}},
		{"adopt", file, []string{"comet", "state", "adopt", name}},
	}
}

func askWhich(s *situation) (string, []Option) {
	var options []Option
	for _, c := range s.Candidates {
		options = append(options, s.resume(c))
	}
	return s.say("Which change should continue?", "要继续哪一个 change？"), append(options, s.newWork())
}

func askAttribution(s *situation) (string, []Option) {
	question := s.say("Where do these uncommitted edits belong: %s? They stay untouched until you say.",
		"这些未提交的改动属于哪里：%s？确认前不会修改或提交它们。", text.Some(s.Dirty, 5))
	return question, []Option{
		{"current", s.say("To %s", "属于 %s", s.change.Name), recoverArgv(s.change.Name)},
		{ID: "other", Label: s.say("To another change, which I will name", "属于另一个 change，我来说明名称")},
		{ID: "explain", Label: s.say("I will explain them", "我来说明这些改动")},
	}
}

func askDelivery(s *situation) (string, []Option) {
	question := s.say("%s is archived, and its delivery is not finished. What now?",
		"%s 已归档，但交付尚未完成。接下来做什么？", s.change.Name)
	finish := s.say("Finish the authorized delivery", "完成已授权的交付")
	verify := []string{"comet", "state", "delivery", s.change.Name, "--verify"}
	return question, []Option{{"deliver", finish, verify}, s.newWork()}
}

func askInit(s *situation) (string, []Option) {
	var options []Option
	for _, workflow := range []string{"full", "hotfix", "tweak"} {
		label := s.say("Track it as a %s change", "按 %s 流程建立状态", workflow)
		argv := []string{"comet", "state", "init", s.change.Name, workflow}
		options = append(options, Option{"init:" + workflow, label, argv})
	}
	adopt := s.say("Take it over in the phase that its files show", "按文件显示的阶段接管")
	adoptArgv := []string{"comet", "adopt", "changes/" + s.change.Name, "--confirm"}
	options = append(options, Option{"adopt", adopt, adoptArgv})
	question := s.say("%s has OpenSpec files but no .comet.yaml. Should comet track it?",
		"%s 有 OpenSpec 文件，但没有 .comet.yaml。要由 comet 跟踪吗？", s.change.Name)
	foreign := Option{ID: "not-comet", Label: s.say("It is not comet's work", "它不归 comet 管理")}
	return question, append(options, foreign)
}

func askDecision(s *situation) (string, []Option) {
	c := s.change
	matter := map[Decision]string{
		OtherBranch:  s.say("it is bound to another branch", "它绑定在另一个分支上"),
		VerifyFailed: s.say("its verification failed", "验证未通过"),
		Paused:       s.say("you asked to pause after the plan", "你要求写完计划后暂停"),
		Unconfirmed:  s.say("the archive needs your confirmation", "归档需要你确认"),
	}[c.Decision]
	question := s.say("%s waits in %s: %s. How should it go on?",
		"%s 停在 %s 阶段：%s。接下来怎么做？", c.Name, c.Phase, matter)
	decide := Option{ID: "decide", Label: s.say("I will give my decision now", "我现在直接给出决定")}
	return question, []Option{s.resume(c), decide}
}

func askUnrelated(s *situation) (string, []Option) {
	question := s.say("This request does not seem to be about %s. Which is it?",
		"这个请求看起来与 %s 无关。属于哪种情况？", s.change.Name)
	return question, []Option{s.resume(s.change), s.newWork()}
}
