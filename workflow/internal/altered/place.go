package altered

import (
	"cmp"
	"context"
	"maps"
	"path"
	"strings"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/text"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/receipt"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/testcode"
)

// Place is where a change's files are: in the worktree, or else in the last commit of its branch.
type Place struct {
	bases  *baseline.Keeper
	layout *layout.Layout
	change *changes.Change
	// commit is "" for the worktree.
	commit string
}

// Find returns a change's place, as seen from its home.
func Find(ctx context.Context, bases *baseline.Keeper, c *changes.Change) *Place {
	p := &Place{bases: bases, layout: bases.Inputs.Layout, change: c}
	isElsewhere := c.Away != nil || c.Archived && !p.layout.Root.Exists(c.Dir)
	if isElsewhere && c.BoundBranch != "" {
		p.commit = git.Commit(ctx, p.layout.Project.Dir(), "refs/heads/"+string(c.BoundBranch))
	}
	return p
}

// Read returns a file's content, or nil. One that was never committed is still in the worktree.
func (p *Place) Read(ctx context.Context, name string) ([]byte, error) {
	if content := p.readAt(ctx, p.commit, name); content != nil {
		return content, nil
	}
	return p.layout.Root.Read(name, files.MaxDocument)
}

// readAt is nil for a file that the commit lacks, and for no commit.
func (p *Place) readAt(ctx context.Context, commit, name string) []byte {
	if commit == "" {
		return nil
	}
	content, err := git.Pipe(ctx, p.layout.Project.Dir(), nil, "cat-file", "blob", commit+":./"+name)
	if err != nil {
		return nil
	}
	return content
}

// Document reads one of the change's Markdown files.
func (p *Place) Document(ctx context.Context, name string) docs.Document {
	raw := p.readAt(ctx, p.commit, name)
	if raw == nil {
		return docs.Read(p.layout.Root, name, p.change.Name)
	}
	decoded, err := text.Decode(name, raw)
	if err != nil {
		return docs.Document{Path: name, Err: err}
	}
	return docs.Document{Path: name, File: &files.File{Path: name, Raw: raw, Text: decoded}}
}

// Receipt is nil for a change that is not archived, or was without one.
func (p *Place) Receipt(ctx context.Context) (*receipt.Receipt, error) {
	if !p.change.Archived {
		return nil, nil
	}
	if raw := p.readAt(ctx, p.commit, p.change.File(receipt.FileName)); raw != nil {
		return receipt.Parse(p.change.Dir, raw)
	}
	return receipt.Read(p.layout.Root, p.change.Dir)
}

// Source returns the change's source before and after, or nil if that cannot be told.
func (p *Place) Source(ctx context.Context) (*Source, error) {
	content, err := p.bases.Inputs.Content(ctx)
	if err != nil {
		return nil, err
	}
	s := &Source{present: testcode.TreeOf(content.Files), root: p.layout.Root}
	switch {
	case p.change.Archived:
		s.base, s.after, err = p.asArchived(ctx, s.present)
	case p.commit != "":
		s.base, s.after, err = p.asCommitted(ctx)
	case p.change.Active() && p.change.Away == nil:
		s.after = s.present
		s.base, err = p.bases.Resolve(ctx, &p.change.Row)
	}
	if s.base == nil || err != nil {
		return nil, err
	}
	s.before = s.base.Tree
	return s, nil
}

// asArchived goes by the receipt, which names the base and the content of each altered file.
func (p *Place) asArchived(ctx context.Context, present testcode.Tree) (*baseline.Base, testcode.Tree, error) {
	r, err := p.Receipt(ctx)
	if r == nil || err != nil {
		return nil, nil, err
	}
	base, err := p.bases.At(ctx, string(r.Base), p.change.RunID)
	if base == nil || err != nil {
		return nil, nil, err
	}
	after := maps.Clone(base.Tree)
	for name, id := range r.Files {
		switch string(id) {
		case "":
			delete(after, name)
		case present[name].ID:
			after[name] = present[name]
		default:
			after[name] = git.Blob{Path: name, Mode: base.Tree[name].Mode, ID: string(id)}
		}
	}
	return base, after, nil
}

// asCommitted leaves out what the branch has merged from the one that is checked out.
func (p *Place) asCommitted(ctx context.Context) (*baseline.Base, testcode.Tree, error) {
	dir := p.layout.Project.Dir()
	start := git.Commit(ctx, dir, string(p.change.BaseRef))
	shared, _ := git.Run(ctx, dir, "merge-base", "HEAD", p.commit) // unrelated histories have none
	if shared != "" && shared != p.commit && git.IsAncestor(ctx, dir, start, shared) {
		start = shared
	}
	base, err := p.bases.At(ctx, start, p.change.RunID)
	if base == nil || err != nil {
		return nil, nil, err
	}
	tip, err := p.bases.At(ctx, p.commit, p.change.RunID)
	if tip == nil || err != nil {
		return nil, nil, err
	}
	return base, tip.Tree, nil
}

// Specs is for a change whose merge cannot be rehearsed here. Of an archived one it returns what the archive did to the
// main specs. Of any other, and where Git no longer tells, it returns the delta specs as new files.
func (p *Place) Specs(ctx context.Context) (found []specs.File, err error) {
	deltas := p.change.File("specs")
	capabilities, err := p.capabilities(ctx, deltas)
	if err != nil {
		return nil, err
	}
	for _, capability := range capabilities {
		file, err := p.merged(ctx, path.Join(p.layout.SpecsRoot(), capability, "spec.md"))
		if err != nil {
			return nil, err
		}
		if string(file.Before) == string(file.After) {
			file = specs.File{Path: path.Join(deltas, capability, "spec.md")}
			if file.After, err = p.Read(ctx, file.Path); err != nil {
				return nil, err
			}
		}
		found = append(found, file)
	}
	return found, nil
}

func (p *Place) capabilities(ctx context.Context, deltas string) (found []string, err error) {
	if p.commit != "" {
		list := []string{"ls-tree", "-r", "-z", "--name-only", p.commit, "--", deltas}
		names, err := git.Fields(ctx, p.layout.Project.Dir(), list...)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if capability, isSpec := strings.CutSuffix(strings.TrimPrefix(name, deltas+"/"), "/spec.md"); isSpec {
				found = append(found, capability)
			}
		}
	}
	if found != nil {
		return found, nil
	}
	return specs.Capabilities(p.layout.Root, deltas)
}

// merged returns a main spec before and after the commit that archived the change, or without one, at HEAD and now.
func (p *Place) merged(ctx context.Context, name string) (file specs.File, err error) {
	file.Path = name
	if !p.change.Archived || p.layout.Project.Repo == nil {
		return file, nil
	}
	tip := cmp.Or(p.commit, "HEAD")
	added := []string{"log", "-1", "--no-renames", "--diff-filter=A", "--format=%H", tip, "--", p.change.StatePath()}
	archiving, _ := git.Run(ctx, p.layout.Project.Dir(), added...) // HEAD may be unborn
	if archiving != "" {
		file.Before, file.After = p.readAt(ctx, archiving+"^", name), p.readAt(ctx, archiving, name)
		return file, nil
	}
	file.Before = p.readAt(ctx, "HEAD", name)
	file.After, err = p.layout.Root.Read(name, files.MaxDocument)
	return file, err
}
