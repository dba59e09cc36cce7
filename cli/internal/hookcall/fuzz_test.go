package hookcall

import (
	"path/filepath"
	"strings"
	"testing"

	"comet/engine/host"
)

func FuzzPayload(f *testing.F) {
	f.Add(`{"tool_name":"Write","tool_input":{"file_path":"a/../b.go"},"tool_response":"Exit code: 1"}`)
	f.Add(`{"tool_name":"shell","tool_input":{"command":["touch","a b"],"workdir":"src"},` +
		`"tool_output":"{\"exitCode\":2}"}`)
	f.Add(`{"tool_name":"apply_patch","tool_input":"*** Begin Patch\n*** Add File: a\n","workspace_roots":["/C:/a"]}`)
	cwd := f.TempDir()
	f.Fuzz(func(t *testing.T, input string) {
		for _, description := range host.All() {
			c := &Call{Request: Request{Host: description, Stdin: strings.NewReader(input)}}
			if c.readPayload() != nil {
				continue
			}
			c.folder()
			c.toolFailed()
			tool := c.Payload.Tool
			c.Effects = effectsOf(c.Host, tool, cwd, cwd)
			if tool.Name == "Write" && !c.mayWrite() {
				t.Error("a write passed for a read")
			}
			for _, write := range c.Effects.Writes {
				if !filepath.IsAbs(write.Path) {
					t.Errorf("%q is not absolute", write.Path)
				}
			}
		}
	})
}
