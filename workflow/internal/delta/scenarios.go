package delta

import (
	"fmt"
	"strings"
)

// The comments by which a MODIFIED requirement says that a scenario's name is meant to go.
const (
	renamedFromLabel = "comet-renamed-from"
	removedLabel     = "comet-removed"
)

// cutDeclarations returns a requirement's content without those comments, which have no place in a
// main spec, and the names that they give. Each stands on a line of its own.
func cutDeclarations(content string) (rest string, givenUp []string) {
	if !strings.Contains(content, "<!--") {
		return content, nil
	}
	var kept []string
	for l := range lines(content) {
		name := declaredName(l.text)
		if name == "" || l.fence != 0 {
			kept = append(kept, l.text)
			continue
		}
		givenUp = append(givenUp, scenarioName(name))
	}
	return tidy(strings.Join(kept, "\n")), givenUp
}

func declaredName(text string) string {
	inside, opened := strings.CutPrefix(strings.TrimSpace(text), "<!--")
	inside, closed := strings.CutSuffix(inside, "-->")
	if !opened || !closed {
		return ""
	}
	if name, ok := cutLabel(inside, renamedFromLabel); ok {
		return name
	}
	name, _ := cutLabel(inside, removedLabel)
	return name
}

// checkScenariosKept guards against a MODIFIED block that was written as a
// patch, or from an older spec, although it replaces the whole requirement.
func (m *merger) checkScenariosKept(current *block, e *entry) {
	accountedFor := make(map[string]int, len(e.scenarios))
	for _, sc := range e.scenarios {
		accountedFor[sc.name]++
	}
	for _, name := range e.givenUp {
		accountedFor[name]++
	}
	for _, sc := range current.scenarios {
		if accountedFor[sc.name]--; accountedFor[sc.name] >= 0 {
			continue
		}
		const remedy = "Copy the scenario from line %d of the main spec: MODIFIED replaces the whole requirement. " +
			"If it is meant to go, add the line <!-- %s: NAME -->, or under its new heading <!-- %s: NAME -->."
		m.inDelta.add(codeScenarioDropped, e.line,
			fmt.Sprintf("MODIFIED requirement %s drops scenario %s", quoted(e.name), quoted(sc.name)),
			fmt.Sprintf(remedy, sc.line, removedLabel, renamedFromLabel))
	}
}
