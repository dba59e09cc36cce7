package runners

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"comet/engine/text"
)

const (
	maxOutput = 600
	// maxKept is how much of a failure's text is searched for its place.
	maxKept = 8 << 10
	// rootMark stands for the project's folder in a test's name.
	rootMark = "<root>"
)

// project turns the paths and text that runners print into those of a Report.
type project struct {
	root string
	// spellings are root with and without its links resolved, the longer first.
	spellings []string
	isFile    map[string]bool
	places    *regexp.Regexp
	colours   *regexp.Regexp
	fileURLs  *regexp.Regexp
}

func newProject(root string) *project {
	spellings := []string{filepath.Clean(root)}
	if resolved, err := filepath.EvalSymlinks(root); err == nil && resolved != spellings[0] {
		spellings = append(spellings, resolved)
	}
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	return &project{
		root:      filepath.Clean(root),
		spellings: spellings,
		isFile:    map[string]bool{},
		places: regexp.MustCompile(
			`((?:<root>[^\n:"<]*|(?:[A-Z]:)?[^\s:()"'\[\]]+)\.\w+)(?::\[?|", line | line )(\d+)`),
		fileURLs: regexp.MustCompile(`file://\S+`),
		colours:  regexp.MustCompile(`\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)`),
	}
}

// absolute returns where a slash path relative to the root is.
func (p *project) absolute(name string) string {
	return filepath.Join(p.root, filepath.FromSlash(name))
}

// relative returns name, as seen from the absolute folder dir, relative to the root. It is "" for what lies outside.
func (p *project) relative(dir, name string) string {
	if name == "" {
		return ""
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	for _, root := range p.spellings {
		if inside, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(inside) {
			return filepath.ToSlash(inside)
		}
	}
	return ""
}

// file is like relative, but "" as well for what is not a file.
func (p *project) file(dir, name string) string {
	name = p.relative(dir, name)
	exists, known := p.isFile[name]
	if !known {
		exists = isFile(p.absolute(name))
		p.isFile[name] = exists
	}
	if !exists {
		return ""
	}
	return name
}

// place returns the first "file:line" in output that is one of the project's own, trying each of the absolute dirs.
func (p *project) place(output string, dirs ...string) string {
	output = p.withPaths(p.plain(text.Clip(output, maxKept)))
	// The root goes first, because it may hold spaces or brackets.
	for _, root := range p.spellings {
		output = strings.ReplaceAll(output, root, rootMark)
	}
	for _, match := range p.places.FindAllStringSubmatch(output, -1) {
		name := strings.Replace(match[1], rootMark, p.root, 1)
		for _, dir := range dirs {
			if file := p.file(dir, name); file != "" && !isDependency(file) {
				return file + ":" + match[2]
			}
		}
	}
	return ""
}

func isDependency(file string) bool {
	return strings.Contains(file, "node_modules/") || strings.Contains(file, "site-packages/")
}

// portable returns a name as it would be in any copy of the project.
func (p *project) portable(name string) string {
	for _, root := range p.spellings {
		name = strings.ReplaceAll(name, root, rootMark)
	}
	return strings.ToValidUTF8(name, "\uFFFD")
}

// plain drops colour codes.
func (p *project) plain(output string) string {
	if !strings.Contains(output, "\x1b") {
		return output
	}
	return p.colours.ReplaceAllString(output, "")
}

// withPaths turns the file URLs in Node's stack traces into paths.
func (p *project) withPaths(output string) string {
	return p.fileURLs.ReplaceAllStringFunc(output, func(address string) string {
		name, err := url.PathUnescape(strings.TrimPrefix(address, "file://"))
		if err != nil {
			return address
		}
		return name
	})
}

// excerpt returns the first lines of output, with paths relative to the root and without the runner's own frames.
func (p *project) excerpt(output string) string {
	if output == "" {
		return ""
	}
	var lines strings.Builder
	for line := range strings.Lines(p.withPaths(p.plain(text.Clip(output, maxKept)))) {
		isFrame := strings.HasPrefix(strings.TrimLeft(line, " \t"), "at ")
		if !isFrame || !containsAny(line, "node_modules", "node:", "<anonymous>)", " org.junit.", " java.base/") {
			lines.WriteString(line)
		}
	}
	output = lines.String()
	for _, root := range p.spellings {
		output = strings.ReplaceAll(output, root+string(filepath.Separator), "")
	}
	return text.Clip(strings.TrimSpace(text.Printable(output)), maxOutput)
}

// keep appends a line to a failure's text, until there is enough of it.
func keep(kept []byte, line string) []byte {
	if len(kept) >= maxKept {
		return kept
	}
	return append(kept, text.Clip(line, maxKept)...)
}

// folderOf is path.Dir, except that an unknown file is in an unknown folder.
func folderOf(file string) string {
	if file == "" {
		return ""
	}
	return path.Dir(file)
}

func fileOfPlace(place string) string {
	return place[:max(strings.LastIndexByte(place, ':'), 0)]
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// contentOf returns a settings or source file's text, or "" if it cannot be read.
func contentOf(name string) string {
	const maxSize = 16 << 20
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return ""
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(string(content), "\uFEFF")
}

// nearest returns the first folder from dir upwards that holds the file name, or "".
func nearest(dir, name string) string {
	for !isFile(filepath.Join(dir, name)) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// below returns the slash path from dir to name, if name is dir or inside it. Both are absolute.
func below(dir, name string) (string, bool) {
	inside, err := filepath.Rel(dir, name)
	return filepath.ToSlash(inside), err == nil && filepath.IsLocal(inside)
}

// resolve returns where name is, seen from dir.
func resolve(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}
