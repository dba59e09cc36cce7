package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow"
)

type ciCmd struct {
	Base      string `placeholder:"REF" help:"What the commits will be merged into; the pull request's target, or the main branch, if omitted."`
	Rerun     bool   `help:"Run the checks and the proof, instead of believing the receipts. This runs the branch's code."`
	TimeoutMS int    `name:"timeout-ms" default:"1800000" help:"With --rerun, stop a check after this long, from 1 to 3600000."`
}

func (cmd *ciCmd) run(c *call) (*reply, error) {
	p, err := c.findProject()
	if err != nil {
		return nil, err
	}
	onGitHub := c.Getenv("GITHUB_ACTIONS") == "true"
	summaryFile := c.Getenv("GITHUB_STEP_SUMMARY")
	options := workflow.CIOptions{Base: cmd.Base, Summarize: onGitHub && summaryFile != ""}
	if cmd.Rerun {
		rerun, err := running{TimeoutMS: cmd.TimeoutMS}.options(c)
		if err != nil {
			return nil, err
		}
		options.Rerun = &rerun
		defer c.interruptible()()
	}
	result, refusal := workflow.CI(c.ctx, p, options)
	if result == nil {
		return nil, refusal
	}
	if onGitHub {
		annotate(c.childOutput(), p.Prefix(), result.Issues)
	}
	if options.Summarize {
		if err := appendTo(summaryFile, result.Markdown); err != nil {
			fmt.Fprintln(c.Stderr, "comet: the step's summary could not be written:", err)
		}
	}
	return &reply{data: result, text: describeCI(result, refusal == nil)}, refusal
}

func describeCI(r *workflow.CIResult, passed bool) string {
	verdict := "Refused"
	if passed {
		verdict = "Passed"
	}
	changes := text.Count(len(r.Changes), "change")
	out := []string{fmt.Sprintf("%s: %s since %s (%.12s).", verdict, changes, r.Against, r.Base)}
	for _, change := range r.Changes {
		line := "  " + change.Status + " " + text.OneLine(change.Name)
		if change.Proof != "" {
			line += ", whose receipt says: " + text.Clip(text.OneLine(change.Proof), 300)
		}
		out = append(out, line)
	}
	if r.Rerun != nil && r.Rerun.Passed {
		ran := "Run again here: `" + text.OneLine(strings.Join(r.Rerun.Commands, "`, `")) + "` passed."
		out = append(out, ran, describeProof(r.Rerun.Proof.Short()))
	}
	return lines(append(out, warnings(r.Issues))...)
}

// annotate writes GitHub's workflow commands, which mark each finding in the pull request's diff.
// prefix is the project's path below the repository's top.
func annotate(out io.Writer, prefix string, issues []fault.Issue) {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for _, issue := range issues {
		severity, properties := "error", "title="+issue.Code
		if issue.Warning {
			severity = "warning"
		}
		if issue.Path != "" {
			properties += ",file=" + property.Replace(prefix+issue.Path)
		}
		if issue.Line > 0 {
			properties += ",line=" + strconv.Itoa(issue.Line)
		}
		fmt.Fprintf(out, "::%s %s::%s\n", severity, properties, message.Replace(lines(issue.Message, issue.Remediation)))
	}
}

func appendTo(name, content string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	return errors.Join(err, file.Close())
}
