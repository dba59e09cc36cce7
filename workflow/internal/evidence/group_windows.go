package evidence

import (
	"os"
	"os/exec"
	"strconv"
)

// inOwnGroup makes cancelling cmd end its whole process tree.
func inOwnGroup(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}

// killGroup has nothing left to do: taskkill /F cannot be ignored.
func killGroup(*exec.Cmd) {}

func exitStatus(state *os.ProcessState) int { return state.ExitCode() }
