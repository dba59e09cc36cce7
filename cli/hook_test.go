package cli

import (
	"reflect"
	"strings"
	"testing"

	"comet/cli/hooks"
	"comet/engine/fault"
	"comet/engine/host"
)

func parsed(t *testing.T, args ...string) (runner, error) {
	t.Helper()
	c := &call{Process: Process{Args: args}, ctx: t.Context()}
	return c.parse()
}

func TestAnInstalledHookIsReadAsTheGrammarReadsIt(t *testing.T) {
	for _, platform := range host.Names() {
		for _, event := range hooks.Events() {
			quick := installedHook([]string{"hook", event, "--platform", platform})
			byGrammar, err := parsed(t, "hook", "--platform", platform, event)
			if err != nil || !reflect.DeepEqual(runner(quick), byGrammar) {
				t.Errorf("%s in %s: %+v, but the grammar gives %+v, %v", event, platform, quick, byGrammar, err)
			}
		}
	}
}

func TestAMistypedHookIsAUsageError(t *testing.T) {
	for _, line := range []string{
		"hook stop --platform vim",
		"hook lunch --platform claude",
		"hook stop --root claude",
		"hook stop --platform claude extra",
	} {
		var out strings.Builder
		process := Process{Args: strings.Fields(line), Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}
		if Run(t.Context(), process) == 0 || !strings.Contains(out.String(), string(fault.Usage)) {
			t.Errorf("%s: %s", line, &out)
		}
	}
}
