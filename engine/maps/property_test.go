package maps_test

import (
	"flag"
	"fmt"
	gomaps "maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"comet/engine/maps"
	"comet/engine/text"
	"comet/engine/tree"
)

var seeds = flag.Int("seeds", 8, "how many random histories TestAgainstModel runs")

// TestAgainstModel interleaves two Sessions and a human on so few nodes that they keep colliding.
func TestAgainstModel(t *testing.T) {
	seen := map[string]int{}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			h := newHistory(t, uint64(seed), seen)
			for range 150 {
				h.step()
			}
			h.checkPast()
		})
	}
	t.Log(seen)
	for _, situation := range []string{
		"field conflict", "held for the tree", "settled for main", "settled for session",
		"published", "refused publication", "shared bug", "waiting bug",
	} {
		if seen[situation] == 0 && !t.Failed() {
			t.Errorf("no history had the situation %q", situation)
		}
	}
}

type history struct {
	*world
	*rand.Rand
	main     modelMap
	agents   []user
	sessions []*modelSession
	// past is each version of Main.
	past  map[string]modelMap
	seen  map[string]int
	count int
}

func newHistory(t *testing.T, seed uint64, seen map[string]int) *history {
	w := newWorld(t, `{"root":{"id":"T0","title":"Root","memories":[],"bugs":[]}}`)
	h := &history{world: w, Rand: rand.New(rand.NewPCG(seed, 4)), past: map[string]modelMap{}, seen: seen}
	h.main, _, _ = h.actual(w.human)
	for _, id := range []string{"a", "b"} {
		h.agents = append(h.agents, w.agent(id))
		h.sessions = append(h.sessions, &modelSession{
			view:     gomaps.Clone(h.main),
			base:     gomaps.Clone(h.main),
			followed: gomaps.Clone(h.main),
			listed:   map[string]set{},
		})
	}
	return h
}

func toModel(node *tree.Node) modelNode {
	n := modelNode{
		Parent:   node.ParentID,
		Position: node.Position,
		Title:    node.Title(),
		Purpose:  node.Fields.Text("purpose"),
	}
	for _, memory := range node.Fields.Objects("memories") {
		n.Memories = n.Memories.plus(set(memory.Text("text")))
	}
	for _, bug := range node.Fields.Objects("bugs") {
		n.Bugs = n.Bugs.plus(set(bug.Text("id")))
	}
	return n
}

// actual reads every stored node of a map, reachable or not, without following Main.
func (h *history) actual(u user) (nodes modelMap, conflicts map[string][]string, version string) {
	nodes, conflicts = modelMap{}, map[string][]string{}
	version = must(maps.Peek(h.t.Context(), u.Service, func(m *maps.Map) (string, error) {
		var ids []string
		for _, outline := range must(m.Outline()) {
			ids = append(ids, outline.ID)
		}
		wantCode(h.t, m.Preload(ids), "")
		for _, id := range ids {
			nodes[id] = toModel(must(m.Node(id)))
		}
		for _, c := range must(m.Conflicts()) {
			conflicts[c.NodeID] = append(conflicts[c.NodeID], c.Field)
		}
		return m.Name, nil
	}))
	if !nodes.isTree() {
		h.t.Fatalf("not one tree: %v", nodes)
	}
	return nodes, conflicts, version
}

func (h *history) same(what string, got, wanted any) {
	h.t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		h.t.Fatalf("%s (-model +product):\n%s", what, gocmp.Diff(wanted, got))
	}
}

func pickOne[T any](h *history, from []T) T { return from[h.IntN(len(from))] }

func (h *history) step() {
	i := h.IntN(len(h.agents))
	agent, s := h.agents[i], h.sessions[i]
	switch n := h.IntN(100); {
	case n < 28:
		h.edit(h.human, nil)
	case n < 76 && !s.published:
		h.edit(agent, s)
	case n < 86:
		h.follow(agent, s)
	case n < 94:
		h.settle(agent, s)
	default:
		h.publish(agent, s)
	}
	main, _, version := h.actual(h.human)
	h.same("Main", main, h.main)
	if earlier, known := h.past[version]; known {
		h.same("Main under an unchanged version", main, earlier)
	}
	h.past[version] = main
	for i, s := range h.sessions {
		view, _, _ := h.actual(h.agents[i])
		h.same("a Session's map", view, s.view)
		for id, node := range main {
			s.listed[id] = s.listed[id].plus(node.Bugs)
		}
	}
}

// edit makes one random request on Main, or on a Session's map without following Main first.
func (h *history) edit(u user, s *modelSession) {
	view, human := h.main, h.human
	if s != nil {
		view, human = s.view, h.behind(u)
	}
	h.count++
	id, other := pickOne(h, view.ids()), pickOne(h, view.ids())
	var operation, code string
	node := view[id]
	switch kind := h.IntN(12); {
	case kind < 3:
		id, u = fmt.Sprint("N", h.IntN(7)), human
		const form = `{"type":"create","parentId":%q,"node":{"id":%q,"title":"t%d","memories":[],"bugs":[]}}`
		operation = fmt.Sprintf(form, other, id, h.count%2)
		if node = (modelNode{Parent: other, Title: fmt.Sprint("t", h.count%2)}); view[id].exists() {
			code = "DUPLICATE_ID"
		}
	case kind < 5:
		if operation, node.Parent = move(id, other), other; view.under(other, id) {
			code = "INVALID_MOVE"
		}
	case kind == 5:
		if operation, u, node = remove(id), human, (modelNode{}); id == "T0" {
			code = "INVALID_OPERATION"
		}
	case kind == 6:
		node.Title = fmt.Sprint("t", h.IntN(3))
		operation = update(id, `"title":"`+node.Title+`"`)
	case kind == 7:
		node.Purpose = fmt.Sprint("p", h.IntN(3))
		operation = update(id, `"purpose":"`+node.Purpose+`"`)
	case kind == 8:
		old := node.Memories.words()
		kept := old[min(h.IntN(2), len(old)):]
		node.Memories = setOf(append(kept, fmt.Sprint("m", h.count))...)
		operation = update(id, `"memories":[{"text":"`+strings.Join(node.Memories.words(), `"},{"text":"`)+`"}]`)
	case s == nil && node.Bugs != "":
		bug := pickOne(h, node.Bugs.words())
		operation = `{"type":"delete-work-item","kind":"bug","itemId":"` + bug + `","nodeId":"` + id + `"}`
		node.Bugs = node.Bugs.minus(set(bug))
	default:
		bug := fmt.Sprint("B", h.count)
		operation, node.Bugs = attach(id, bug), node.Bugs.plus(set(bug))
	}
	if h.IntN(15) == 0 && code == "" { // all or nothing
		operation, code = operation+","+update("absent", `"title":"x"`), "NOT_FOUND"
	}
	h.t.Logf("%s on %q: %s → %s", u.Caller.Kind, u.Caller.LineageID(), operation, code)
	if u.refused(code, operation); code != "" {
		return
	}
	if theirs := h.main[id]; s != nil && view[id].exists() && node.exists() && node.Bugs != view[id].Bugs {
		if theirs.exists() {
			theirs.Bugs = theirs.Bugs.plus(node.Bugs.minus(s.listed[id]))
			h.main[id] = theirs
			h.seen["shared bug"]++
		} else {
			h.seen["waiting bug"]++
		}
	}
	touched := slices.DeleteFunc(view.ids(), func(below string) bool { return node.exists() || !view.under(below, id) })
	for _, doomed := range touched {
		delete(view, doomed)
	}
	if stored, _, _ := h.actual(u); node.exists() {
		if node.Position = stored[id].Position; s != nil && !view[id].exists() {
			node.Bugs = stored[id].Bugs // Main's, if it was deleted only here; the next merge checks them
		}
		if node != view[id] {
			view[id], touched = node, []string{id}
		}
	}
	for _, id := range touched {
		if s != nil {
			s.edited(id)
		}
	}
}

func (h *history) everyID(s *modelSession) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.view.ids(), s.base.ids(), h.main.ids()))))
}

// follow checks that each node is either merged exactly as in the model, or held as it was for a reason.
func (h *history) follow(agent user, s *modelSession) map[string][]string {
	h.t.Logf("%q follows", agent.Caller.LineageID())
	before, _, oldVersion := h.actual(agent)
	agent.status()
	after, held, version := h.actual(agent)
	if version == oldVersion {
		h.same("a map under an unchanged version", after, before)
	}
	s.published, s.followed = false, gomaps.Clone(h.main)
	naive, heldForTree := modelMap{}, false
	for _, id := range h.everyID(s) {
		base, ours, theirs := s.sides(id, h.main)
		merged, conflicts := mergeModel(base, ours, theirs, "session")
		switch {
		case conflicts != nil:
			h.same("the conflicts of "+id, held[id], conflicts)
			h.seen["field conflict"]++
			naive.put(id, ours)
			s.view.put(id, ours)
		case held[id] != nil:
			heldForTree = true
			h.seen["held for the tree"]++
			naive.put(id, merged)
			s.view.put(id, ours)
		default:
			naive.put(id, merged)
			s.view.put(id, merged)
			s.rebased(id, h.main)
		}
	}
	h.same("the map after following", after, s.view)
	if heldForTree && naive.isTree() {
		h.t.Fatalf("%v were held back, though the plain merge is a tree", held)
	}
	return held
}

// settle must always succeed, give the chosen side's values, and lose no other node's content.
func (h *history) settle(agent user, s *modelSession) {
	held := h.follow(agent, s)
	if len(held) == 0 {
		return
	}
	take, ids := pickOne(h, []string{"main", "session"}), slices.Sorted(gomaps.Keys(held))
	if h.IntN(2) == 0 {
		ids = []string{pickOne(h, ids)}
	}
	h.t.Logf("%q settles %v of %v for %s", agent.Caller.LineageID(), ids, held, take)
	wantCode(h.t, agent.settle(take, ids...), "")
	h.seen["settled for "+take]++
	after, stillHeld, _ := h.actual(agent)
	for _, id := range h.everyID(s) {
		base, ours, theirs := s.sides(id, h.main)
		merged, _ := mergeModel(base, ours, theirs, take)
		allowed := []modelNode{ours.content()}
		switch {
		case slices.Contains(ids, id):
			if stillHeld[id] != nil {
				h.t.Fatalf("%s is still in conflict", id)
			}
			if allowed = []modelNode{merged.content()}; take == "session" && merged.exists() != ours.exists() {
				allowed = []modelNode{ours.content()}
			}
			winner := ours
			if take == "main" {
				winner = theirs
			}
			if slices.Contains(held[id], "parentId") {
				h.same("the parent of "+id, after[id].Parent, winner.Parent)
			}
		case held[id] != nil && stillHeld[id] == nil:
			allowed = append(allowed, merged.content())
		}
		if take == "main" && !ours.exists() { // it may come back as an ancestor
			allowed = append(allowed, theirs.content())
		}
		if !slices.Contains(allowed, after[id].content()) {
			h.t.Fatalf("%s is %+v, want one of %+v", id, after[id], allowed)
		}
		if stillHeld[id] == nil {
			s.rebased(id, h.main)
		}
	}
	s.view = after
}

func (h *history) publish(agent user, s *modelSession) {
	if held := h.follow(agent, s); len(held) > 0 {
		wantCode(h.t, agent.publish(), "MEMORY_CONFLICT")
		h.seen["refused publication"]++
		return
	}
	h.t.Logf("%q publishes", agent.Caller.LineageID())
	wantCode(h.t, agent.publish(), "")
	h.seen["published"]++
	h.main, s.published = gomaps.Clone(s.view), true
	for _, id := range h.everyID(s) {
		s.rebased(id, h.main)
	}
	agent.refused("SESSION_REOPEN_REQUIRED", update("T0", `"title":"late"`))
}

// checkPast reads every version that Main has had, and the journal.
func (h *history) checkPast() {
	for version, wanted := range h.past {
		reading := must(h.human.Read(h.t.Context(), maps.Query{At: version, Depth: -1}))
		got := modelMap{}
		for _, node := range must(tree.Parse("the reading", reading.Doc))[1:] {
			n := toModel(node)
			n.Position = wanted[node.ID].Position
			got[node.ID] = n
		}
		h.same("Main at "+text.Clip(version, 30), got, wanted)
	}
	_, damage, err := h.db.VerifyJournal(h.t.Context())
	wantCode(h.t, err, "")
	h.same("the journal's damage", damage, "")
}
