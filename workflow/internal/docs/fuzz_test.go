package docs

import (
	"bytes"
	"testing"

	"comet/engine/files"
)

func FuzzFrontMatter(f *testing.F) {
	f.Add("---\ncomet_change: a\nstatus: draft\n---\n\n# 设计\n\nOne function.\n")
	f.Add("\r\n---\r\nlist:\r\n  - a\r\n---")
	f.Add("---\n\"status\" : >\n  still a\n  draft\nrole: x\n---\nText.\n")
	f.Add("---\n{role: x}\n---\n")
	f.Add("\n---\n---")
	f.Add("---\nstatus\": \n---")
	f.Add("No header.\n<!-- a\n```\n")
	document := func(content []byte) Document { return Document{File: &files.File{Text: content}} }
	f.Fuzz(func(t *testing.T, content string) {
		before, after := document([]byte(content)), document(WithFrontMatter([]byte(content), [2]string{"status", "final"}))
		before.Summary()
		before.LanguageWarnings("en")
		if !bytes.Equal(before.Body(), after.Body()) {
			t.Fatalf("the body became %q", after.Body())
		}
		old, err := before.FrontMatter()
		if err != nil || bytes.Equal(before.File.Text, after.File.Text) {
			return
		}
		delete(old, "status")
		if fields, err := after.FrontMatter(); err != nil || fields["status"].Value != "final" || len(fields) != len(old)+1 {
			t.Fatalf("the document became %q: %v", after.File.Text, err)
		}
	})
}
