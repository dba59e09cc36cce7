package probe

import (
	"slices"
	"strings"
	"unicode"
)

// request is the user's text, in lower case.
type request string

func isHan(r rune) bool { return unicode.Is(unicode.Han, r) }

func (r request) chinese() bool { return strings.ContainsFunc(string(r), isHan) }

// words returns the runs of ASCII letters and digits, with any of joiners inside them.
func words(s, joiners string) []string {
	return strings.FieldsFunc(s, func(c rune) bool {
		return (c < 'a' || c > 'z') && (c < '0' || c > '9') && !strings.ContainsRune(joiners, c)
	})
}

// says matches English phrases as whole words, and Chinese ones anywhere.
func (r request) says(phrases ...string) bool {
	spaced, packed := " "+strings.Join(words(string(r), ""), " ")+" ", strings.Join(strings.Fields(string(r)), "")
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		if strings.ContainsFunc(phrase, isHan) {
			return strings.Contains(packed, phrase)
		}
		return strings.Contains(spaced, " "+phrase+" ")
	})
}

func (r request) names(change string) bool { return slices.Contains(words(string(r), "-"), change) }

func (r request) optsOut() bool {
	return r.says("skip comet", "without comet", "no comet", "do not use comet", "don t use comet", "dont use comet",
		"do not resume", "don t resume", "dont resume", "do not continue", "don t continue", "dont continue",
		"跳过comet", "不用comet", "不要用comet", "不使用comet", "不要使用comet", "别用comet", "不走comet", "不要恢复", "不要继续")
}

func (r request) resumes() bool {
	return r.says("continue", "resume", "go on", "carry on", "keep going", "pick up", "proceed", "next step", "next task",
		"finish", "继续", "接着", "恢复", "下一步", "做完")
}

func (r request) asks() bool {
	hasQuestionMark := strings.ContainsAny(string(r), "?？")
	return hasQuestionMark || r.says("what", "why", "how", "where", "which", "explain", "什么", "怎么", "如何", "吗", "解释")
}

// shares reports whether the request has a distinctive word in common with an
// artifact: an uncommon English one, or three Chinese characters in a row.
func (r request) shares(artifact string) bool {
	artifact = strings.ToLower(artifact)
	const common = " about after again because before change changes could every feature files first function " +
		"implement other please project proposal should something support tasks tests their there these thing " +
		"those update using what where which while would write "
	known := map[string]bool{}
	for _, word := range words(artifact, "") {
		known[word] = len(word) >= 5 && !strings.Contains(common, " "+word+" ")
	}
	for _, gram := range hanTrigrams(artifact) {
		known[gram] = !strings.Contains("为什么 改什么", gram)
	}
	asked := append(words(string(r), ""), hanTrigrams(string(r))...)
	return slices.ContainsFunc(asked, func(word string) bool { return known[word] })
}

func hanTrigrams(s string) (grams []string) {
	for run := range strings.FieldsFuncSeq(s, func(c rune) bool { return !isHan(c) }) {
		for runes := []rune(run); len(runes) >= 3; runes = runes[1:] {
			grams = append(grams, string(runes[:3]))
		}
	}
	return grams
}
