package history

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/delta"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/history/spans"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

const receiptName = "receipt.json"

// archivedDirs lists the archived folders of both layouts. Of two with one name, the configured layout's is kept.
func archivedDirs(l *layout.Layout) (dirs []string) {
	roots := []string{l.ArchiveRoot()}
	for _, root := range spans.Roots() {
		if other := path.Join(root, spans.ArchivePrefix); other != roots[0] {
			roots = append(roots, other)
		}
	}
	listed := map[string]bool{}
	for _, root := range roots {
		if !l.Root.Exists(root) {
			continue
		}
		entries, _ := os.ReadDir(l.Root.Abs(root)) // Root.List would stat each entry
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() && !listed[name] && !strings.HasPrefix(name, ".") {
				listed[name] = true
				dirs = append(dirs, root+"/"+name)
			}
		}
	}
	return dirs
}

// stepFolder returns an archived folder's name as a spans.Step has it.
func stepFolder(dir string) string { return spans.ArchivePrefix + path.Base(dir) }

func nameIn(dir string) string { return spans.NameOf(path.Base(dir)) }

// lastWritten returns when anything at the top of a folder was last written.
func lastWritten(root files.Dir, dir string) (latest time.Time) {
	if info := root.Stat(dir); info != nil {
		latest = info.ModTime()
	}
	entries, _ := root.List(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

// folder is what an archived folder says about its change. Reading one never fails: damage says what was unreadable.
type folder struct {
	root    files.Dir
	entries []string

	dir, name, date, base string
	summary, reason       string
	requirements          []string
	// capabilities are those that it has a delta spec for.
	capabilities []string
	// receipt lists the files that it changed, and is nil if there is no receipt.
	receipt map[string]bool
	// receiptBase is the commit that those files were compared with. It may lie before base.
	receiptBase string
	// noted are the paths that its notes name.
	noted []string
	// prose is the text of its own documents, and wording that of its notes and delta specs.
	prose, wording strings.Builder
	damage         []string
}

func readFolder(root files.Dir, dir string) *folder {
	f := &folder{root: root, dir: dir, name: nameIn(dir)}
	if base := path.Base(dir); layout.ArchivedName(base) != "" {
		f.date = base[:len(time.DateOnly)]
	}
	entries, err := os.ReadDir(root.Abs(dir))
	if err != nil {
		f.damage = append(f.damage, "the folder cannot be listed")
	}
	for _, entry := range entries {
		f.entries = append(f.entries, entry.Name())
	}
	stateFile := f.read(state.FileName)
	proposalFile, tasksFile := docs.Proposal, docs.Tasks
	if stateFile != nil {
		proposalFile, tasksFile = changes.ArtifactsIn(stateFile.Text)
	}
	if !f.has(proposalFile) {
		f.damage = append(f.damage, proposalFile+" is missing")
	}
	proposal := docs.Document{File: f.readProse(proposalFile)}
	f.summary, f.reason = describe(proposal, f.name, f.readState(stateFile))
	f.readProse(docs.Design)
	f.readProse(tasksFile)
	f.readNotes()
	f.readDeltas()
	f.readReceipt()
	return f
}

func (f *folder) has(name string) bool { return slices.Contains(f.entries, name) }

func (f *folder) noteDamage(name string, err error) {
	f.damage = append(f.damage, name+": "+text.Clip(text.OneLine(fault.AsIssue(err).Message), 120))
}

// read returns nil for a file that is missing or unreadable, and what can be made out of one that is not UTF-8.
func (f *folder) read(name string) *files.File {
	if top, _, _ := strings.Cut(name, "/"); !f.has(top) {
		return nil
	}
	raw, err := f.root.Read(path.Join(f.dir, name), files.MaxDocument)
	if err != nil {
		f.noteDamage(name, err)
	}
	if raw == nil {
		return nil
	}
	decoded, err := text.Decode(name, raw)
	if err != nil {
		f.noteDamage(name, err)
		decoded = []byte(strings.ToValidUTF8(string(raw), "\uFFFD"))
	}
	return &files.File{Path: name, Raw: raw, Text: decoded}
}

func (f *folder) readProse(name string) *files.File {
	file := f.read(name)
	if file != nil {
		f.prose.Write(file.Text)
		f.prose.WriteByte('\n')
	}
	return file
}

// readState takes only the two values that it needs, so that a state file of any age or maker will do.
func (f *folder) readState(file *files.File) (workflow string) {
	if file == nil {
		return ""
	}
	for line := range strings.Lines(string(file.Text)) {
		key, value, _ := strings.Cut(line, ":")
		value, _, _ = strings.Cut(value, " #")
		switch value = strings.Trim(value, " \t\r\n\"'"); {
		case key == "workflow":
			workflow = value
		case key == "base_ref" && strings.Trim(value, "0123456789abcdef") == "":
			f.base = value
		}
	}
	if workflow == "" {
		f.damage = append(f.damage, state.FileName+" names no workflow")
	}
	return workflow
}

func (f *folder) readNotes() {
	file := f.read(notes.FileName)
	if file == nil {
		return
	}
	for _, note := range notes.Standing(notes.Parse(file.Text)) {
		f.wording.WriteString(note.Text + "\n")
		f.noted = append(f.noted, note.Files...)
	}
}

func (f *folder) readDeltas() {
	if !f.has("specs") {
		return
	}
	var err error
	if f.capabilities, err = specs.Capabilities(f.root, f.dir+"/specs"); err != nil {
		f.noteDamage("specs", err)
	}
	for _, capability := range f.capabilities {
		file := f.read(path.Join("specs", capability, "spec.md"))
		if file == nil {
			continue
		}
		parsed, _ := delta.Parse(string(file.Text)) // it was merged by the rules of its day
		f.requirements = append(f.requirements, slices.Sorted(maps.Keys(parsed.Wording()))...)
		f.wording.Write(file.Text)
		f.wording.WriteByte('\n')
	}
}

func (f *folder) readReceipt() {
	file := f.read(receiptName)
	if file == nil {
		return
	}
	var receipt struct {
		Base  string                     `json:"base"`
		Files map[string]json.RawMessage `json:"files"`
	}
	if json.Unmarshal(file.Text, &receipt) != nil || receipt.Files == nil {
		f.damage = append(f.damage, receiptName+" is not a receipt that this comet can read")
		return
	}
	f.receipt, f.receiptBase = map[string]bool{}, receipt.Base
	for name := range receipt.Files {
		if cleaned, err := files.Clean(name); err == nil {
			f.receipt[cleaned] = true
		}
	}
}

// hasDeltaFor reports whether a file is a main spec that the change has a delta for.
func (f *folder) hasDeltaFor(file string) bool {
	return slices.ContainsFunc(f.capabilities, func(capability string) bool {
		return strings.HasSuffix(file, path.Join("openspec/specs", capability, "spec.md"))
	})
}
