package gitrange

import (
	"bytes"
	"context"
	"strconv"
	"strings"

	"comet/engine/git"
)

// File is a file of the project at both ends of a range. An end that lacks it has no ID.
type File struct{ Before, After git.Blob }

const submoduleMode = "160000"

// Changed returns the project's files that the range changes, by their path from its root. Submodules are left out.
func (r *Range) Changed(ctx context.Context) (map[string]File, error) {
	fields, err := git.Fields(ctx, r.dir, "diff-tree", "-r", "-z", "--no-renames", "--relative", r.Base, "HEAD")
	changed := make(map[string]File, len(fields)/2)
	for i := 0; i+1 < len(fields); i += 2 {
		info, name := strings.Fields(strings.TrimPrefix(fields[i], ":")), fields[i+1] // two modes, two IDs, a status
		if info[0] != submoduleMode && info[1] != submoduleMode {
			changed[name] = File{Before: blobAt(name, info[0], info[2]), After: blobAt(name, info[1], info[3])}
		}
	}
	return changed, err
}

func blobAt(name, mode, id string) git.Blob {
	if strings.Trim(id, "0") == "" {
		return git.Blob{Path: name}
	}
	return git.Blob{Path: name, Mode: mode, ID: id}
}

// IDs returns the blob IDs that a commit has for files of the project in dir. A file that it lacks has none.
func IDs(ctx context.Context, dir, commit string, names []string) (map[string]string, error) {
	ids := map[string]string{}
	if len(names) == 0 {
		return ids, nil
	}
	args := []string{"ls-tree", "-r", "-z", commit}
	const fitsACommandLine = 100
	if len(names) <= fitsACommandLine {
		args = append(append(args, "--"), names...)
	}
	lines, err := git.Fields(ctx, dir, args...)
	for _, line := range lines {
		info, name, _ := strings.Cut(line, "\t")
		ids[name] = strings.Fields(info)[2] // after the mode and the type
	}
	return ids, err
}

// Contents returns blobs by their IDs, less those that the repository lacks.
func Contents(ctx context.Context, dir string, ids []string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	if len(ids) == 0 {
		return contents, nil
	}
	out, err := git.Pipe(ctx, dir, []byte(strings.Join(ids, "\n")+"\n"), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for len(out) > 0 {
		var header []byte
		header, out, _ = bytes.Cut(out, []byte("\n"))
		fields := strings.Fields(string(header)) // the ID, then its type and size or "missing"
		if len(fields) != 3 {
			continue
		}
		size, err := strconv.Atoi(fields[2])
		if err != nil {
			return nil, err
		}
		contents[fields[0]], out = out[:size], out[size+1:]
	}
	return contents, nil
}
