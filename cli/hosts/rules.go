package hosts

import (
	"slices"

	"comet/engine/host"
)

// jsonRules edits a host's JSON list of what may run without a prompt.
type jsonRules struct{ host.RuleFile }

func (f jsonRules) path() string { return f.Path }

func (f jsonRules) add(content string) (string, error) {
	j, err := parseJSON(f.Path, content)
	if err != nil {
		return "", err
	}
	list, err := j.ensure(array, f.Keys...)
	if err != nil {
		return "", err
	}
	var present []string
	j.decode(list, &present)
	for _, rule := range f.Rules() {
		if !slices.Contains(present, rule) {
			list, _ = j.find(j.root(), f.Keys...)
			j.add(list, "", rule)
		}
	}
	return j.content, nil
}

func (f jsonRules) remove(content string) (string, error) {
	j, err := parseJSON(f.Path, content)
	if err != nil {
		return "", err
	}
	path := f.findRule(j)
	if path == nil {
		return content, nil
	}
	for ; path != nil; path = f.findRule(j) {
		j.cut(path...)
	}
	return j.remains(), nil
}

// findRule returns the path from the root to one of comet's rules, or nil.
func (f jsonRules) findRule(j *jsonText) []node {
	path := []node{j.root()}
	for _, key := range f.Keys {
		inner, found := j.find(path[len(path)-1], key)
		if !found {
			return nil
		}
		path = append(path, inner)
	}
	rules := f.Rules()
	for _, entry := range slices.Backward(j.children(path[len(path)-1])) {
		var rule string
		j.decode(entry, &rule)
		if slices.Contains(rules, rule) {
			return append(path, entry)
		}
	}
	return nil
}
