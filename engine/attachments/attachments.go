// Package attachments stores the files that a human drops on the map, and reads back only those that it references.
package attachments

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Dir is where uploads go, relative to the project root.
const Dir = "docs/shots"

const maxSize = 8 << 20

// Upload is one file. JSON carries its content as base64.
type Upload struct {
	UploadID string `json:"uploadId"`
	NodeID   string `json:"nodeId"`
	Name     string `json:"name"`
	Content  []byte `json:"base64"`
}

// Stored is where an upload went.
type Stored struct {
	Path      string `json:"path"`
	Duplicate bool   `json:"duplicate,omitempty"`
}

// plainName keeps letters and digits of any script, and nothing that a path or a shell reads.
func plainName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".-_", r) {
			return r
		}
		return '-'
	}, path.Base(strings.ReplaceAll(name, `\`, "/")))
	extension := path.Ext(name)
	if len(extension) > 12 {
		extension = ""
	}
	stem := strings.TrimSuffix(text.Clip(strings.TrimSuffix(name, extension), 100), "…")
	return strings.TrimRight(cmp.Or(strings.Trim(stem, ".-"), "file")+extension, ".")
}

// Save writes a new file and never replaces one. The map is not changed: a commit then references the path.
func Save(ctx context.Context, s *maps.Service, upload Upload) (*Stored, error) {
	if err := s.Caller.RequireHuman("upload an attachment"); err != nil {
		return nil, err
	}
	upload.UploadID = strings.ToLower(upload.UploadID)
	if err := upload.check(); err != nil {
		return nil, err
	}
	request := []string{upload.Name, text.Hash(upload.Content)}
	return maps.Write(ctx, s, func(m *maps.Map) (*Stored, error) {
		stored, duplicate, err := store.Once(m.Tx(), "upload", upload.UploadID, request, func() (*Stored, error) {
			return upload.create(m, s.Project.Root)
		})
		if fault.Is(err, "ID_REUSED") {
			return nil, reusedID()
		}
		if err != nil {
			return nil, err
		}
		stored.Duplicate = duplicate
		return stored, nil
	})
}

func (u Upload) check() error {
	if len(u.Content) > maxSize {
		return fault.New("ATTACHMENT_TOO_LARGE", "an attachment is at most 8 MiB").
			Hint("Shrink it, or commit it and name its path.")
	}
	if !text.IsUUID(u.UploadID) || u.Name == "" || len(u.Content) == 0 {
		return fault.New("INVALID_ATTACHMENT", "an upload has a UUID as its uploadId, a name, and content").
			Hint("Choose the file again.")
	}
	return nil
}

func (u Upload) create(m *maps.Map, root files.Dir) (*Stored, error) {
	if _, err := m.Require(u.NodeID); err != nil {
		return nil, err
	}
	name := Dir + "/" + u.UploadID + "-" + plainName(u.Name)
	if root.Exists(name) {
		return nil, reusedID()
	}
	if err := m.Tx().CreateFile(root, name, u.Content); err != nil {
		return nil, err
	}
	entry := store.Entry{Actor: m.Caller.Actor, Kind: "attachment.save", Summary: "saved " + name}
	return &Stored{Path: name}, m.Tx().Log(entry)
}

func reusedID() error {
	return fault.New("UPLOAD_ID_REUSED", "that uploadId belongs to another file").Hint("Upload it again with a new ID.")
}

// Read returns a file that the caller's map references, from its worktree or else the main one.
func Read(ctx context.Context, s *maps.Service, name string) ([]byte, error) {
	cleaned, err := files.Clean(name)
	if err != nil {
		return nil, err
	}
	referring, err := maps.Peek(ctx, s, func(m *maps.Map) ([]*tree.Node, error) { return m.ByKey("file:" + name) })
	if err != nil {
		return nil, err
	}
	const onlyAttachments = "Only attachments can be downloaded."
	if len(referring) == 0 {
		return nil, fault.New("FORBIDDEN", "this map does not reference that file").Hint(onlyAttachments)
	}
	for _, root := range []files.Dir{s.Project.Root, s.Project.MainRoot()} {
		if private(s.Project, root, cleaned) {
			return nil, fault.New("FORBIDDEN", "that file is private").Hint(onlyAttachments)
		}
		if content, err := root.Read(cleaned, maxSize); err != nil || content != nil {
			return content, err
		}
	}
	return nil, fault.New("NOT_FOUND", "the file is not in this worktree").At(cleaned, 0).
		Hint("It may be on another branch.")
}

// Locate returns the absolute paths of an item's files, in this worktree or else the main one. An upload is not
// committed, so its relative path leads nowhere in a linked worktree.
func Locate(p *project.Project, item tree.Object) (paths []string) {
	for _, entry := range item.List("files") {
		name, isPlain := entry.(string)
		if !isPlain {
			name = tree.AsObject(entry).Text("path")
		}
		for _, root := range []files.Dir{p.Root, p.MainRoot()} {
			if name != "" && root.Exists(name) {
				paths = append(paths, root.Abs(name))
				break
			}
		}
	}
	return paths
}

// private reports whether a file is Git's or comet's own. An agent can name any path in a node's files.
func private(p *project.Project, root files.Dir, name string) bool {
	resolved := project.Resolve(root.Abs(name))
	if strings.HasPrefix(resolved, project.Resolve(p.DBPath)) {
		return true
	}
	rel, _ := root.Rel(resolved)
	parts := strings.Split(strings.ToLower(rel), "/")
	return slices.Contains(parts, ".git") || slices.Contains(parts, ".comet")
}
