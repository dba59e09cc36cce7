package delivery

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"comet/engine/text"
)

// The programs that comet asks about pull requests, which GitLab calls merge requests.
const (
	gh   = "gh"
	glab = "glab"
)

// pullRequest is what both programs can tell.
type pullRequest struct {
	url, branch, head string
	// counts means that it is open or merged.
	counts bool
}

// forge asks the program of the service that hosts a remote.
type forge struct{ program, dir string }

// chooseForge goes by the address, and where that does not say, by whether glab is signed in to the host.
func chooseForge(ctx context.Context, dir, prURL string, own repository) forge {
	gitHub, gitLab := forge{gh, dir}, forge{glab, dir}
	switch {
	case strings.Contains(prURL, "/merge_requests/"):
		return gitLab
	case prURL != "", own.host == "", strings.Contains(own.host, "github"):
		return gitHub
	case strings.Contains(own.host, "gitlab"):
		return gitLab
	}
	if _, err := gitLab.run(ctx, "auth", "status", "--hostname="+own.host); err != nil {
		return gitHub
	}
	return gitLab
}

const ghFields = "url,state,headRefName,headRefOid"

// listAll returns a branch's pull requests in those repositories that answer, and the first failure.
func (f forge) listAll(ctx context.Context, places []repository, branch string) (all []pullRequest, failure error) {
	for _, place := range places {
		requests, err := f.list(ctx, place, branch)
		all = append(all, requests...)
		if failure == nil {
			failure = err
		}
	}
	return all, failure
}

// list returns a branch's pull requests, in any state. With no repository, the program chooses one.
func (f forge) list(ctx context.Context, in repository, branch string) ([]pullRequest, error) {
	if f.program == glab {
		project := "https://" + in.String()
		return f.ask(ctx, "mr", "list", "--source-branch="+branch, "--all", "--repo="+project, "--output=json")
	}
	args := []string{"pr", "list", "--head=" + branch, "--state=all", "--json", ghFields}
	if in.path != "" {
		args = append(args, "--repo="+in.String())
	}
	return f.ask(ctx, args...)
}

// view returns the one pull request at an address.
func (f forge) view(ctx context.Context, address string) ([]pullRequest, error) {
	if f.program == gh {
		return f.ask(ctx, "pr", "view", address, "--json", ghFields)
	}
	project, rest, _ := strings.Cut(address, "/merge_requests/")
	number := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))] // a tab's name may follow
	return f.ask(ctx, "mr", "view", number, "--repo="+strings.TrimSuffix(project, "/-"), "--output=json")
}

// ask reads a list of pull requests, or a single one, in either program's words.
func (f forge) ask(ctx context.Context, args ...string) ([]pullRequest, error) {
	out, err := f.run(ctx, args...)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(out, "[") {
		out = "[" + out + "]"
	}
	var answers []struct {
		State        string `json:"state"`
		URL          string `json:"url"`
		HeadRefName  string `json:"headRefName"`
		HeadRefOid   string `json:"headRefOid"`
		WebURL       string `json:"web_url"`
		SourceBranch string `json:"source_branch"`
		SHA          string `json:"sha"`
	}
	if err := json.Unmarshal([]byte(out), &answers); err != nil {
		return nil, fmt.Errorf("its answer is not JSON: %w", err)
	}
	requests := make([]pullRequest, len(answers))
	for i, a := range answers {
		requests[i] = pullRequest{
			url:    cmp.Or(a.WebURL, a.URL),
			branch: cmp.Or(a.SourceBranch, a.HeadRefName),
			head:   cmp.Or(a.SHA, a.HeadRefOid),
			// GitLab locks one for the moment in which it is merged.
			counts: slices.Contains([]string{"OPEN", "MERGED", "opened", "locked", "merged"}, a.State),
		}
	}
	return requests, nil
}

// run fails with the program's own complaint.
func (f forge) run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, f.program, args...)
	cmd.Dir, cmd.WaitDelay = f.dir, time.Second
	// A forced terminal or colour would put escapes into the JSON.
	cmd.Env = append(cmd.Environ(), "GH_FORCE_TTY=", "CLICOLOR_FORCE=0", "NO_COLOR=1")
	out, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && len(exit.Stderr) > 0 {
		return "", errors.New(text.Clip(text.OneLine(string(exit.Stderr)), 200))
	}
	return strings.TrimSpace(string(out)), err
}
