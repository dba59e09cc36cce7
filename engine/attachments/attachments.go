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
	id := strings.ToLower(upload.UploadID)
	switch {
	case !s.Caller.Human():
		return nil, s.Caller.RequireHuman("upload an attachment")
	case len(upload.Content) > maxSize:
		return nil, fault.New("ATTACHMENT_TOO_LARGE", "an attachment is at most 8 MiB").Hint("Shrink it, or commit it and name its path.")
	case !text.IsUUID(id) || upload.Name == "" || len(upload.Content) == 0:
		return nil, fault.New("INVALID_ATTACHMENT", "an upload has a UUID as its uploadId, a name, and content").Hint("Choose the file again.")
	}
	reused := fault.New("UPLOAD_ID_REUSED", "that uploadId belongs to another file").Hint("Upload it again with a new ID.")
	return maps.Write(ctx, s, func(m *maps.Map) (*Stored, error) {
		stored, duplicate, err := store.Once(m.Tx(), "upload", id, []string{upload.Name, text.Hash(upload.Content)}, func() (*Stored, error) {
			stored := &Stored{Path: Dir + "/" + id + "-" + plainName(upload.Name)}
			if _, err := m.Require(upload.NodeID); err != nil {
				return nil, err
			}
			if s.Project.Root.Exists(stored.Path) {
				return nil, reused
			}
			return stored, cmp.Or(m.Tx().CreateFile(s.Project.Root, stored.Path, upload.Content),
				m.Tx().Log(store.Entry{Actor: s.Caller.Actor, Kind: "attachment.save", Summary: "saved " + stored.Path}))
		})
		if fault.Is(err, "ID_REUSED") {
			err = reused
		}
		if err != nil {
			return nil, err
		}
		stored.Duplicate = duplicate
		return stored, nil
	})
}

// Read returns a file that the caller's map references, from its worktree or else the main one.
func Read(ctx context.Context, s *maps.Service, name string) ([]byte, error) {
	cleaned, err := files.Clean(name)
	if err != nil {
		return nil, err
	}
	referenced, err := maps.Peek(ctx, s, func(m *maps.Map) (bool, error) {
		nodes, err := m.ByKey("file:" + name)
		return len(nodes) > 0, err
	})
	if !referenced {
		return nil, cmp.Or(err, fault.New("FORBIDDEN", "this map does not reference that file").Hint("Only attachments can be downloaded."))
	}
	for _, root := range []files.Dir{s.Project.Root, s.Project.MainRoot()} {
		// An agent can name any path in files, and comet's own must not be served.
		resolved := project.Resolve(root.Abs(cleaned))
		rel, _ := root.Rel(resolved)
		if strings.HasPrefix(resolved, project.Resolve(s.Project.DBPath)) || slices.ContainsFunc(strings.Split(strings.ToLower(rel), "/"), func(part string) bool { return part == ".git" || part == ".comet" }) {
			return nil, fault.New("FORBIDDEN", "that file is private").Hint("Only attachments can be downloaded.")
		}
		if content, err := root.Read(cleaned, maxSize); content != nil || err != nil {
			return content, err
		}
	}
	return nil, fault.New("NOT_FOUND", "the file is not in this worktree").At(cleaned, 0).Hint("It may be on another branch.")
}
