package briefing

import (
	"math"

	"comet/engine/text"
)

// Budget bounds a briefing, as text and as JSON.
const Budget = 4000

// part is a list of the briefing that can be cut short.
type part struct {
	// what is the noun for one item, and command shows them all.
	what, command string
	// share is how many items it gets before any other part gets more than its own; most is all it ever gets.
	share, most  int
	vital        bool
	total, shown int
	show         func(n int)
}

func partOf[T any](list *[]T, p part) *part {
	all := *list
	p.total, p.show = len(all), func(n int) { *list = all[:n] }
	return &p
}

// Unlisted counts what a Context's lists lack from the start.
type Unlisted struct{ Known, Signals int }

// Fit cuts the lists down to the budget, and counts what it leaves out. An answer that carries more than the
// briefing gives the room that it has left: past their share, only rules and notes take more JSON than that.
func (c *Context) Fit(unlisted Unlisted, room int) {
	const all, list = math.MaxInt, "comet note --list"
	whole := "git status"
	if c.Change != "" {
		whole = "comet state check " + c.Change + " --recover --details"
	}
	known := partOf(&c.Known, part{what: "earlier remark", command: "comet why PATH", share: 2, most: 12})
	signals := partOf(&c.Signals, part{what: "earlier signal", command: "comet plan-status", share: 1, most: all})
	known.most, known.total = min(known.most, known.total), known.total+unlisted.Known
	signals.most, signals.total = signals.total, signals.total+unlisted.Signals
	parts := []*part{
		partOf(&c.Rules, part{what: "rule", command: list, share: 12, most: all, vital: true}),
		partOf(&c.Notes, part{what: "note", command: list, share: 4, most: all, vital: true}),
		partOf(&c.Unresolved, part{what: "point", command: "comet state checkpoint", share: 1, most: 5}),
		partOf(&c.Files, part{what: "file", command: whole, share: 3, most: 12}),
		partOf(&c.Documents, part{what: "document", command: whole, share: 4, most: 8}),
		known,
		signals,
	}
	c.show(parts)
	c.makeRoom()
	for _, p := range parts {
		c.grow(parts, p, min(p.share, p.most), Budget)
	}
	for _, p := range parts {
		if p.vital {
			c.grow(parts, p, p.most, Budget)
		} else {
			c.grow(parts, p, p.most, min(room, Budget))
		}
	}
}

// makeRoom is for the rare briefing whose fixed parts are all long. It keeps space for a rule or two by
// shortening the failure, and then dropping the last lines on the Session.
func (c *Context) makeRoom() {
	const reserved = 700
	for len(c.Text()) > Budget-reserved {
		switch f := c.Failure; {
		case f != nil && len(f.Tests) > 1:
			f.Tests, f.MoreTests = f.Tests[:len(f.Tests)-1], f.MoreTests+1
		case f != nil && len(f.Output) > 2:
			f.Output = f.Output[1:]
		case len(c.About) > 1:
			c.About = c.About[:len(c.About)-1]
		default:
			return
		}
	}
}

// grow shows more of a part, up to limit items, for as long as the text fits the budget and the JSON its room.
func (c *Context) grow(parts []*part, p *part, limit, room int) {
	for p.shown < min(limit, p.total) {
		p.shown++
		c.show(parts)
		if len(c.Text()) > Budget || len(text.Encode(c)) > room {
			p.shown--
			c.show(parts)
			return
		}
	}
}

func (c *Context) show(parts []*part) {
	c.Omitted = nil
	for _, p := range parts {
		p.show(p.shown)
		if p.shown < p.total {
			c.Omitted = append(c.Omitted, Omission{What: p.what, Count: p.total - p.shown, Command: p.command})
		}
	}
}

// Brief returns stored text on one line, in at most n bytes once it is quoted.
func Brief(s string, n int) string {
	whole := text.Printable(text.OneLine(text.Clip(s, 8*n)))
	s = text.Clip(whole, n)
	for limit := n; len(text.Encode(s)) > n+len(`""`) && limit > 0; { // escapes take room too
		limit = limit * 7 / 8
		s = text.Clip(whole, limit)
	}
	return s
}
