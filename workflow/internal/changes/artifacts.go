package changes

import (
	"strings"

	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
)

// The keys of .comet.yaml by which a change follows an OpenSpec schema that names these files otherwise.
// Few changes have them, so they are kept among the other keys.
const (
	proposalKey = "proposal_file"
	tasksKey    = "tasks_file"
)

// ProposalFile is the name of the change's proposal, within its folder.
func (r *Row) ProposalFile() string { return r.artifact(proposalKey, docs.Proposal) }

// TasksFile is the name of the change's task list, within its folder.
func (r *Row) TasksFile() string { return r.artifact(tasksKey, docs.Tasks) }

// ProposalPath is the change's proposal.md, or what its schema has in that place.
func (r *Row) ProposalPath() string { return r.File(r.ProposalFile()) }

// TasksPath is the change's tasks.md, or what its schema has in that place.
func (r *Row) TasksPath() string { return r.File(r.TasksFile()) }

func (r *Row) artifact(key, usual string) string {
	if !strings.Contains(r.OtherKeys, key) {
		return usual
	}
	value, _ := r.Get(key)
	name, err := files.Clean(value)
	if err != nil {
		return usual
	}
	return name
}

// ArtifactsIn names the proposal and the task list of an archived folder, by its state file, which may be nil.
func ArtifactsIn(stateFile []byte) (proposal, tasks string) {
	r := Row{State: state.State{OtherKeys: string(stateFile)}}
	return r.ProposalFile(), r.TasksFile()
}

// NameArtifacts gives a new change its proposal and its task list.
func (r *Row) NameArtifacts(proposal, tasks string) {
	if proposal != docs.Proposal {
		r.OtherKeys += proposalKey + ": " + text.YAMLValue(proposal) + "\n"
	}
	if tasks != docs.Tasks {
		r.OtherKeys += tasksKey + ": " + text.YAMLValue(tasks) + "\n"
	}
}

// RequiredArtifacts are the files that the change's workflow asks for in Open.
func (r *Row) RequiredArtifacts() []string {
	if r.Preset() {
		return []string{r.ProposalFile(), r.TasksFile()}
	}
	return []string{r.ProposalFile(), docs.Design, r.TasksFile()}
}

// ReadHandoff gathers the artifacts that Design passes to Build.
func (r *Row) ReadHandoff(root files.Dir) (*docs.Handoff, error) {
	return docs.GatherHandoff(root, r.Dir, r.Name, r.ProposalFile(), r.TasksFile())
}
