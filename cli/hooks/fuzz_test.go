package hooks

import (
	"path/filepath"
	"strings"
	"testing"
)

func FuzzPayload(f *testing.F) {
	f.Add(`{"tool_name":"Write","tool_input":{"file_path":"a/../b.go"},"tool_response":"Exit code: 1"}`)
	f.Add(`{"tool_name":"shell","tool_input":{"command":["touch","a b"],"workdir":"src"},"tool_output":"{\"exitCode\":2}"}`)
	f.Add(`{"tool_name":"apply_patch","tool_input":"*** Begin Patch\n*** Add File: a\n","workspace_roots":["/C:/a"]}`)
	cwd := f.TempDir()
	f.Fuzz(func(t *testing.T, input string) {
		c := &Call{Stdin: strings.NewReader(input)}
		if c.read() != nil {
			return
		}
		c.folder()
		c.exitedBadly()
		effects := c.effects(cwd, cwd)
		if c.ToolName == "Write" && len(effects.Writes)+len(effects.Unverified) == 0 {
			t.Error("a write passed for a read")
		}
		for _, write := range effects.Writes {
			if !filepath.IsAbs(write.Path) {
				t.Errorf("%q is not absolute", write.Path)
			}
		}
	})
}
