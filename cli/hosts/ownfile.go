package hosts

import (
	"strings"

	"comet/engine/text"
)

// ownFile is a file that is all comet's, for as long as it has the line that says so.
type ownFile struct {
	name string
	// comment starts a comment in the file's language.
	comment string
	content string
}

const ownFileMark = " comet update rewrites this file; delete this line to keep your edits\n"

func (f ownFile) path() string { return f.name }

func (f ownFile) isComets(content string) bool {
	return strings.Contains(text.LF(content), ownFileMark)
}

func (f ownFile) add(content string) (string, error) {
	wanted := f.comment + ownFileMark + text.LF(f.content)
	if text.LF(content) == wanted || content != "" && !f.isComets(content) {
		return content, nil
	}
	return wanted, nil
}

func (f ownFile) remove(content string) (string, error) {
	if f.isComets(content) {
		return "", nil
	}
	return content, nil
}
