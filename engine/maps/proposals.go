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
	evidence := tree.Object{
		"parentId": p.ParentID,
		"basis":    p.Basis,
		"reason":   p.Reason,
		"files":    tree.Array(p.Files...),
	}
	memory = memory.With(tree.Object{"paths": tree.Array(p.Files...), "proposalEvidence": evidence.Value()})
	node := tree.Object{
		"id":       id,
		"title":    p.Title,
		"purpose":  p.Purpose,
		"kind":     kind,
		"owns":     tree.Array(owns...),
		"memories": []any{memory.Value()},
	}
	return Operation{Type: "create", ParentID: p.ParentID, Node: node}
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
	if nested && oneOf(top, "test", "tests", "__tests__", "docs", "doc", "references", ".github") {
		return true
	}
	name := path.Base(file)
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	words := strings.FieldsFunc(stem, func(r rune) bool { return r == '.' || r == '_' || r == '-' })

	isTest := len(words) > 1 && (words[0] == "test" || oneOf(words[len(words)-1], "test", "spec"))
	isProse := oneOf(extension, "", ".md", ".txt", ".rst")
	isDocument := name == "skill.md" || isProse && oneOf(stem, "readme", "changelog", "contributing", "license", "todo")
	isLockfile := oneOf(name, "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb")
	isRC := strings.HasPrefix(name, ".") && (strings.HasSuffix(name, "rc") || strings.HasSuffix(stem, "rc"))
	isConfiguration := name == "package.json" || strings.Contains(name, ".config.") || isRC
	return isTest || isDocument || isLockfile || isConfiguration
}

func oneOf(value string, allowed ...string) bool { return slices.Contains(allowed, value) }

// proposalProblem says what a proposal lacks, or returns "". parent is nil when an existing one is edited.
func proposalProblem(node, parent *tree.Node) string {
	within := func(value string, limit int) bool {
		return strings.TrimSpace(value) != "" && utf8.RuneCountInString(value) <= limit
	}
	evidence, owns := Evidence(node), node.Owns()
	implements := func(file string) bool { return !supporting(file) }
	uncovered := func(file string) bool {
		cleaned, err := files.Clean(file)
		return err != nil || !slices.ContainsFunc(owns, func(owned string) bool { return files.Within(cleaned, owned) })
	}
	switch {
	case !within(node.Title(), 120):
		return "a title of at most 120 characters"
	case !within(node.Fields.Text("purpose"), 500):
		return "a purpose of at most 500 characters"
	case len(owns) == 0 || slices.Contains(owns, "."):
		return "the paths that it owns"
	case evidence == nil:
		return "a memory with proposalEvidence"
	case parent != nil && evidence.Text("parentId") != parent.ID:
		return "evidence that names the same parentId"
	case parent != nil && parent.Proposal() == tree.Cancelled:
		return "a parent that is not cancelled"
	case !oneOf(evidence.Text("basis"), "new-module", "new-interface", "new-component", "new-responsibility"):
		return "a basis of new-module, new-interface, new-component or new-responsibility"
	case !within(evidence.Text("reason"), 1000):
		return "a reason of at most 1000 characters"
	case !slices.ContainsFunc(evidence.Strings("files"), implements):
		return "an implementation file as evidence, not only tests, docs or configuration"
	case slices.ContainsFunc(evidence.Strings("files"), uncovered):
		return "owns that cover every evidence file"
	}
	return ""
}

func (m *Map) checkProposal(node, parent *tree.Node) error {
	if problem := proposalProblem(node, parent); problem != "" {
		const evidence = `"proposalEvidence":{"parentId","basis","reason","files"}`
		return fault.New("INVALID_PROPOSAL", "a proposal needs %s", problem).
			Hint("Give title, purpose, owns, and a memory with %s. "+
				"If no new responsibility arose, update an existing node.", evidence)
	}
	rival, err := m.RivalOf(node.ID, node.Title(), node.Owns())
	if err != nil || rival == nil {
		return err
	}
	const message = "%s (%s) already has that title, or proposes some of those paths"
	return fault.New("DUPLICATE_PROPOSAL", message, rival.ID, rival.Proposal()).
		Hint("Read it with `comet map read --node %s`, and build on it.", rival.ID)
}

// RivalOf returns another node with the same title, or another proposal that overlaps owns, or nil.
func (m *Map) RivalOf(id, title string, owns []string) (*tree.Node, error) {
	titleKey := tree.TitleKey(title)
	candidates, err := m.shownByKey(titleKey, tree.Proposed)
	if err != nil {
		return nil, err
	}
	for _, other := range candidates {
		if other.ID != id && (tree.TitleKey(other.Title()) == titleKey || overlap(owns, other.Owns())) {
			return other, nil
		}
	}
	return nil, nil
}

// overlap reports whether a path of either list lies within one of the other.
func overlap(ours, theirs []string) bool {
	for _, our := range ours {
		for _, their := range theirs {
			if files.Within(our, their) || files.Within(their, our) {
				return true
			}
		}
	}
	return false
}
