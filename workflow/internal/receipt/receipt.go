// Package receipt writes and reads receipt.json: what an archived change says of itself in any clone.
// The format is documented in docs/review.md. Later releases read every earlier one.
package receipt

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/proof"
)

// FileName is the receipt's name in an archived folder.
const FileName = "receipt.json"

// Format rises only when a reader of the earlier one would misjudge a receipt. A new key leaves it as it is.
const Format = 1

// Who confirmed an archive.
const (
	// Attested means that an agent relayed the user's yes.
	Attested = "attested"
	// Workbench means that a person clicked.
	Workbench = "workbench"
)

// Receipt is a statement, not a signature: whoever can commit can write one.
type Receipt struct {
	Format     int       `json:"format"`
	Change     string    `json:"change"`
	Workflow   string    `json:"workflow"`
	ArchivedAt time.Time `json:"archivedAt"`
	// Base is the last commit that the change's base takes in.
	Base text.Opt `json:"base"`
	// Files has the blob ID of each changed file, and null for a deleted one.
	Files map[string]text.Opt `json:"files"`
	// Rechecked has the files of the branch's earlier receipts that were edited before this change began.
	Rechecked map[string]text.Opt `json:"rechecked,omitempty"`
	// Edits lets a file be recognised after a merge.
	Edits        map[string][]Edit `json:"edits,omitempty"`
	DroppedTasks []string          `json:"droppedTasks,omitempty"`
	Checks       []Check           `json:"checks"`
	FailedRounds int               `json:"failedRounds"`
	// Proof is null with `proof: off`.
	Proof *proof.Proof `json:"proof"`
	// Unchecked says what the checks do not vouch for.
	Unchecked []string `json:"unchecked,omitempty"`
	Confirmed string   `json:"confirmed"`

	// Dir is the folder that it was read from.
	Dir string `json:"-"`
}

// Check is the last run of one command.
type Check struct {
	Argv     []string `json:"argv"`
	Cwd      string   `json:"cwd"`
	ExitCode int      `json:"exitCode"`
	// ByHand marks a check that someone noted, and comet did not run.
	ByHand bool `json:"byHand,omitempty"`
}

// Named returns every file that the receipt vouches for.
func (r *Receipt) Named() map[string]text.Opt {
	named := map[string]text.Opt{}
	maps.Copy(named, r.Rechecked)
	maps.Copy(named, r.Files)
	return named
}

// Sort puts the oldest receipt first.
func Sort(receipts []*Receipt) {
	slices.SortFunc(receipts, func(a, b *Receipt) int {
		return cmp.Or(a.ArchivedAt.Compare(b.ArchivedAt), strings.Compare(a.Dir, b.Dir))
	})
}

// Read returns an archived folder's receipt, or nil if it has none.
func Read(root files.Dir, dir string) (*Receipt, error) {
	name := path.Join(dir, FileName)
	file, err := root.ReadText(name, 4*files.MaxRequest)
	if err != nil {
		return nil, invalid(name, fault.From(err).Message)
	}
	if file == nil {
		return nil, nil
	}
	return Parse(dir, file.Text)
}

// Parse reads the content of an archived folder's receipt.
func Parse(dir string, content []byte) (*Receipt, error) {
	name := path.Join(dir, FileName)
	var header struct{ Format int }
	if err := json.Unmarshal(content, &header); err != nil {
		return nil, invalid(name, strings.TrimPrefix(err.Error(), "json: "))
	}
	if header.Format > Format {
		return nil, fault.New("RECEIPT_NEWER", "the receipt has format %d, and this comet reads up to %d",
			header.Format, Format).At(name, 0).Hint("Install a newer comet.")
	}
	r := &Receipt{Dir: dir}
	if err := json.Unmarshal(content, r); err != nil {
		return nil, invalid(name, strings.TrimPrefix(err.Error(), "json: "))
	}
	if problem := r.problem(); problem != "" {
		return nil, invalid(name, problem)
	}
	return r, nil
}

func invalid(name, problem string) error {
	return fault.New("RECEIPT_INVALID", "the receipt is malformed: %s", text.Clip(text.OneLine(problem), 300)).
		At(name, 0).Hint("Restore it from the commit that archived the change.")
}

func (r *Receipt) problem() string {
	if r.Format < 1 || r.Files == nil {
		return "format and files are both required"
	}
	named := r.Named()
	for _, name := range slices.Sorted(maps.Keys(named)) {
		switch id := string(named[name]); {
		case !isInside(name) || name == ".":
			return "it names a path outside the project: " + name
		case id != "" && !isID(id):
			return name + " has no blob ID"
		case slices.ContainsFunc(r.Edits[name], func(e Edit) bool { return !isID(e.Before) }):
			return "an edit of " + name + " has no blob ID"
		}
	}
	for _, check := range r.Checks {
		if len(check.Argv) == 0 {
			return "a check has no command"
		}
		if !isInside(cmp.Or(check.Cwd, ".")) {
			return "it names a path outside the project: " + check.Cwd
		}
	}
	return ""
}

// isInside reports whether a path stays in the project on every system.
func isInside(name string) bool {
	slashed := strings.ReplaceAll(name, `\`, "/")
	hasDrive := len(slashed) > 2 && slashed[1:3] == ":/"
	return fs.ValidPath(slashed) && !hasDrive && !strings.ContainsRune(name, 0)
}

func isID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}
