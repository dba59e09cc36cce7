package conversation

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"comet/engine/briefing"
	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/shell"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow"
)

// Verdict is the answer before a tool runs.
type Verdict struct {
	// Denial says why not, and how to proceed; "" lets the tool run.
	Denial  string
	Context string
}

// target is a write, located in the worktree that it belongs to.
type target struct {
	project *project.Project
	workflow.Edit
}

// locate resolves a write's links, and finds its worktree from its own path.
// It returns no project for a path outside this one.
func (c *Conversation) locate(w shell.Write) (t target, abs string) {
	if abs = project.Resolve(w.Path); w.Entry {
		if parent, name := filepath.Split(w.Path); name != "" && name != "." && name != ".." {
			abs = filepath.Join(project.Resolve(parent), name)
		}
	}
	dir := abs
	for info, err := os.Lstat(dir); (err != nil || !info.IsDir()) && dir != filepath.Dir(dir); info, err = os.Lstat(dir) {
		dir = filepath.Dir(dir)
	}
	p, err := project.Find(dir, c.project.Getenv)
	if err != nil {
		return t, abs
	}
	if p = c.project.Worktree(p.Dir()); p == nil {
		p = c.project // a nested repository or a plain folder, if it is inside at all
	}
	if rel, inside := p.Root.Rel(abs); inside && !files.Within(rel, ".git") {
		t = target{p, workflow.Edit{Path: rel, Tree: w.Tree}}
	}
	return t, abs
}

// guardsStore denies a write to the database, its logs, or the user's own settings.
func (c *Conversation) guardsStore(abs string, tree bool) *fault.Issue {
	database, settings := project.Resolve(c.project.DBPath), project.Resolve(filepath.Join(project.Home(c.project.Getenv), ".comet"))
	_, holdsDatabase := files.Dir(abs).Rel(database)
	_, inSettings := files.Dir(settings).Rel(abs)
	rel, beside := files.Dir(filepath.Dir(database)).Rel(abs)
	top, _, _ := strings.Cut(rel, "/")
	if strings.HasPrefix(strings.ToLower(abs), strings.ToLower(database)) || tree && holdsDatabase || beside && (top == "logs" || top == "inputs") ||
		inSettings && project.Home(c.project.Getenv) != "" {
		return &fault.Issue{Code: "FILE_PROTECTED", Path: abs, Message: "only comet writes its database and settings", Remediation: "Read it with `comet sql`, and change it through comet's commands."}
	}
	return nil
}

// SignsIn reports whether comet would print a link that makes its reader the human.
func SignsIn(args []string) bool {
	has := func(word string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return arg == word || strings.HasPrefix(arg, word+"=") })
	}
	first := slices.IndexFunc(args, func(arg string) bool { return arg == "workbench" || arg == "serve" })
	return first >= 0 && !has("--help") && !has("-h") && !slices.ContainsFunc(args[:first], func(arg string) bool { return among(arg, "map", "fix", "state", "check", "done", "help") }) &&
		(args[first] == "serve" || has("--login"))
}

func among(word string, words ...string) bool { return slices.Contains(words, word) }

// BeforeTool judges a tool call by its effects. With brief, the verdict brings
// what is known of each node that the Session is about to edit for the first time.
func (c *Conversation) BeforeTool(ctx context.Context, effects shell.Effects, brief bool) (verdict Verdict, err error) {
	if slices.ContainsFunc(effects.Comet, SignsIn) {
		return Verdict{Denial: "comet: that would print a sign-in link, which is for the user alone. Run `comet workbench`, which opens the user's browser, or ask the user to run it."}, nil
	}
	var notes, paths []string
	gates := map[files.Dir]*workflow.Service{}
	for _, w := range effects.Writes {
		t, abs := c.locate(w)
		if _, err := os.Lstat(abs); w.Tree && err != nil { // rm -rf of what is not there
			continue
		}
		objection := c.guardsStore(abs, w.Tree)
		if objection == nil && t.project != nil {
			if gates[t.project.Root] == nil {
				if gates[t.project.Root], err = workflow.New(c.db, t.project, c.caller.Actor); err != nil {
					return verdict, err
				}
			}
			if objection, err = gates[t.project.Root].JudgeEdit(ctx, c.caller, t.Edit); err != nil {
				return verdict, err
			}
			paths = append(paths, t.Path)
		}
		if objection == nil {
			continue
		}
		if !objection.Warning {
			return Verdict{Denial: "comet: " + objection.String() + ". " + objection.Remediation}, nil
		}
		notes = append(notes[:min(len(notes), 2)], "comet warns: "+objection.String()+". "+objection.Remediation)
	}
	if c.session != nil {
		more, err := c.notesBefore(ctx, paths[:min(len(paths), maxNoted)], effects.Unverified, brief)
		if notes = append(notes, more...); err != nil {
			return verdict, err
		}
	}
	return Verdict{Context: strings.Join(notes, "\n")}, nil
}

// maxNoted bounds the work of one hook, whatever a pattern matched.
const maxNoted = 50

// notesBefore takes the write lock only to put a new unverified command on the plan's record.
func (c *Conversation) notesBefore(ctx context.Context, paths, unverified []string, brief bool) (notes []string, err error) {
	var concerns []plans.Concern
	err = c.db.Read(ctx, func(tx *store.Tx) (err error) {
		if len(unverified) > 0 {
			plan, err := plans.Active(tx, c.caller.Seat)
			if err != nil {
				return err
			}
			for _, command := range unverified {
				if concern := (plans.Concern{Review: plans.Scope, What: command}); plan != nil && !plan.Knows(concern) {
					concerns = append(concerns, concern)
				}
			}
		}
		if len(paths) == 0 {
			return nil
		}
		if notes, err = c.overlaps(tx, paths); err != nil || !brief {
			return err
		}
		known, _, err := c.untold(tx, paths)
		notes = append(notes, known...)
		return err
	})
	if err == nil && concerns != nil {
		err = c.db.Write(ctx, func(tx *store.Tx) error { return plans.Note(tx, c.caller.Seat, nil, concerns...) })
	}
	return notes, err
}

// recently is how long a silent Session still counts as live.
const recently = 2 * time.Hour

// overlaps warns of a file that another live Session has edited or planned, until this one has edited it too.
func (c *Conversation) overlaps(tx *store.Tx, paths []string) ([]string, error) {
	for _, path := range paths {
		other, err := store.One[sessions.Session](tx, `SELECT * FROM sessions WHERE id IN (
				SELECT session_id FROM touches WHERE path = ?1 AND at > ?4 UNION ALL
				SELECT holder FROM plans p JOIN seats ON seats.id = seat, json_each(p.paths) WHERE status = 'working' AND instr(?1 || '/', rtrim(value, '/') || '/') = 1)
			AND seat <> ?2 AND ended_at = '' AND seen_at > ?4 AND NOT EXISTS (SELECT 1 FROM touches WHERE session_id = ?3 AND path = ?1) LIMIT 1`,
			path, c.caller.Seat, c.caller.SessionID, store.Timestamp(tx.Now.Add(-recently)))
		if other != nil {
			return []string{"comet warns: the Session " + quote(other.Label()) + " is also working on " + quote(path) + ". Do not undo its edits."}, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// untold returns what is known of the owners of paths that the Session has not been told of, and their IDs.
func (c *Conversation) untold(tx *store.Tx, paths []string) (lines, ids []string, err error) {
	m, err := maps.Open(tx, c.caller)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range paths {
		owner, _, err := m.Owner(path)
		if err != nil {
			return nil, nil, err
		}
		if owner == nil || slices.Contains(ids, owner.ID) {
			continue
		}
		if told, err := c.marked(tx, toldOfNode+owner.ID); err != nil {
			return nil, nil, err
		} else if node := briefing.NodeOf(m, owner); !told && node != nil && len(ids) < 2 {
			lines, ids = append(lines, nodeLines(node)...), append(ids, owner.ID)
		}
	}
	if lines != nil {
		lines = slices.Insert(lines, 0, "comet: earlier work on these files left the following. "+dataNotice)
	}
	return lines, ids, nil
}

// AfterTool records what a tool wrote, or that it failed. It never looks at other
// files. With late, the host could not take context earlier, and gets what it is owed now.
func (c *Conversation) AfterTool(ctx context.Context, effects shell.Effects, failure string, late bool) (string, error) {
	var paths, known []string
	var warned Verdict
	if late && failure == "" && len(effects.Writes) > 0 { // before this edit is on record, which would silence the warnings
		var err error
		if warned, err = c.BeforeTool(ctx, shell.Effects{Writes: effects.Writes}, false); err != nil {
			return "", err
		}
	}
	for _, w := range effects.Writes[:min(len(effects.Writes), maxNoted)] {
		if t, _ := c.locate(w); t.project != nil {
			paths = append(paths, t.Path)
		}
	}
	if len(paths) > 0 || failure != "" {
		err := c.write(ctx, func(tx *store.Tx) (err error) {
			if failure != "" {
				return plans.Note(tx, c.caller.Seat, nil, plans.Concern{Review: plans.Failure, What: text.Clip(text.OneLine(failure), 120)})
			}
			known, err = c.recordEdits(tx, paths)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	if !late || c.session == nil {
		return "", nil
	}
	owed, err := c.owed(ctx)
	return strings.TrimSpace(strings.Join(slices.Concat([]string{owed}, known, []string{warned.Context}), "\n")), err
}

func (c *Conversation) recordEdits(tx *store.Tx, paths []string) ([]string, error) {
	known, ids, err := c.untold(tx, paths)
	for _, id := range ids {
		_, markErr := c.mark(tx, toldOfNode+id)
		err = cmp.Or(err, markErr)
	}
	_, unmarkErr := c.unmark(tx, stopBlocked)
	return known, cmp.Or(err, unmarkErr, c.session.Seen(tx, ""), plans.Note(tx, c.caller.Seat, paths),
		tx.Exec("INSERT OR REPLACE INTO touches SELECT ?, value, ? FROM json_each(?)", c.session.ID, tx.Timestamp(), store.List[string](paths)))
}

// owed returns, once, the briefing or the prompt's notice that the host could not take in its time.
func (c *Conversation) owed(ctx context.Context) (string, error) {
	owes, err := store.View(ctx, c.db, func(tx *store.Tx) (bool, error) {
		return tx.Exists("SELECT 1 FROM marks WHERE session_id = ? AND mark IN (?, ?)", c.session.ID, owedPrime, owedPrompt)
	})
	if !owes {
		return "", err
	}
	var prime, prompt bool
	err = c.db.Write(ctx, func(tx *store.Tx) (err error) {
		if prime, err = c.unmark(tx, owedPrime); err == nil {
			prompt, err = c.unmark(tx, owedPrompt)
		}
		return err
	})
	switch {
	case err != nil:
		return "", err
	case prime:
		return c.Start(ctx, "")
	case prompt:
		return c.promptNotice(ctx)
	}
	return "", nil
}
