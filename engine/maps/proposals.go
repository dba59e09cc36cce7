package maps

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/tree"
)

// Proposal is an agent's case for a new node.
type Proposal struct {
	ParentID string   `json:"parentId"`
	Title    string   `json:"title"`
	Purpose  string   `json:"purpose"`
	Reason   string   `json:"reason"`
	Basis    string   `json:"basis"`
	Files    []string `json:"files"`
}

// Operation returns the create that proposes it, with memory as its first memory.
func (p Proposal) Operation(id, kind string, owns []string, memory tree.Object) Operation {
	evidence := tree.Object{"parentId": p.ParentID, "basis": p.Basis, "reason": p.Reason, "files": tree.Array(p.Files...)}
	memory = memory.With(tree.Object{"paths": tree.Array(p.Files...), "proposalEvidence": evidence.Value()})
	return Operation{Type: "create", ParentID: p.ParentID, Node: tree.Object{"id": id, "title": p.Title, "purpose": p.Purpose, "kind": kind,
		"owns": tree.Array(owns...), "memories": []any{memory.Value()}}}
}

// Evidence returns a proposed node's proposalEvidence, or nil.
func Evidence(node *tree.Node) tree.Object {
	for _, memory := range node.Fields.Objects("memories") {
		if evidence := tree.AsObject(memory["proposalEvidence"]); evidence != nil {
			return evidence
		}
	}
	return nil
}

// supporting reports whether a file only tests, documents or configures, and so cannot alone justify a node.
func supporting(file string) bool {
	file = strings.ToLower(file)
	top, _, nested := strings.Cut(file, "/")
	name := path.Base(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	words := strings.FieldsFunc(stem, func(r rune) bool { return r == '.' || r == '_' || r == '-' })
	return nested && slices.Contains([]string{"test", "tests", "__tests__", "docs", "doc", "references", ".github"}, top) ||
		slices.Contains([]string{"readme", "changelog", "contributing", "license", "todo"}, stem) && slices.Contains([]string{"", ".md", ".txt", ".rst"}, path.Ext(name)) ||
		slices.Contains([]string{"skill.md", "package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"}, name) ||
		len(words) > 1 && (words[0] == "test" || slices.Contains([]string{"test", "spec"}, words[len(words)-1])) ||
		strings.Contains(name, ".config.") || strings.HasPrefix(name, ".") && (strings.HasSuffix(name, "rc") || strings.HasSuffix(stem, "rc"))
}

// proposalProblem says what a proposal lacks, or returns "". parent is nil when an existing one is edited.
func proposalProblem(node, parent *tree.Node) string {
	within := func(value string, limit int) bool {
		return strings.TrimSpace(value) != "" && utf8.RuneCountInString(value) <= limit
	}
	evidence, owns := Evidence(node), node.Owns()
	evidenceFiles := evidence.Strings("files")
	uncovered := func(file string) bool {
		cleaned, err := files.Clean(file)
		return err != nil || !slices.ContainsFunc(owns, func(owned string) bool { return files.Within(cleaned, owned) })
	}
	for _, rule := range []struct {
		holds   bool
		problem string
	}{
		{within(node.Title(), 120), "a title of at most 120 characters"},
		{within(node.Fields.Text("purpose"), 500), "a purpose of at most 500 characters"},
		{len(owns) > 0 && !slices.Contains(owns, "."), "the paths that it owns"},
		{evidence != nil, "a memory with proposalEvidence"},
		{parent == nil || evidence.Text("parentId") == parent.ID, "evidence that names the same parentId"},
		{parent == nil || parent.Proposal() != tree.Cancelled, "a parent that is not cancelled"},
		{slices.Contains([]string{"new-module", "new-interface", "new-component", "new-responsibility"}, evidence.Text("basis")),
			"a basis of new-module, new-interface, new-component or new-responsibility"},
		{within(evidence.Text("reason"), 1000), "a reason of at most 1000 characters"},
		{slices.ContainsFunc(evidenceFiles, func(file string) bool { return !supporting(file) }), "an implementation file as evidence, not only tests, docs or configuration"},
		{!slices.ContainsFunc(evidenceFiles, uncovered), "owns that cover every evidence file"},
	} {
		if !rule.holds {
			return rule.problem
		}
	}
	return ""
}

func (m *Map) checkProposal(node, parent *tree.Node) error {
	if problem := proposalProblem(node, parent); problem != "" {
		return fault.New("INVALID_PROPOSAL", "a proposal needs %s", problem).
			Hint(`Give title, purpose, owns, and a memory with "proposalEvidence":{"parentId","basis","reason","files"}. If no new responsibility arose, update an existing node.`)
	}
	rival, err := m.RivalOf(node.ID, node.Title(), node.Owns())
	if rival == nil {
		return err
	}
	return fault.New("DUPLICATE_PROPOSAL", "%s (%s) already has that title, or proposes some of those paths", rival.ID, rival.Proposal()).Hint("Read it with `comet map read --node %s`, and build on it.", rival.ID)
}

// RivalOf returns another node with the same title, or another proposal that overlaps owns, or nil.
func (m *Map) RivalOf(id, title string, owns []string) (*tree.Node, error) {
	candidates, err := m.ByKey(tree.TitleKey(title), tree.Proposed)
	for _, other := range candidates {
		overlaps := slices.ContainsFunc(other.Owns(), func(theirs string) bool {
			return slices.ContainsFunc(owns, func(ours string) bool { return files.Within(ours, theirs) || files.Within(theirs, ours) })
		})
		if other.ID != id && (tree.TitleKey(other.Title()) == tree.TitleKey(title) || overlaps) {
			return other, nil
		}
	}
	return nil, err
}
