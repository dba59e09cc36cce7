package httpapi

import (
	"regexp"
	"testing"
)

func FuzzRenderMarkdown(f *testing.F) {
	f.Add("| a | b |\n|---|:-:|\n| `x\\|y` | <script>1</script> |\n\n![i](u) [l](javascript:x) <https://a.example>\n")
	active := regexp.MustCompile(`(?i)<(script|img|iframe)|<a href="(javascript|data):`)
	f.Fuzz(func(t *testing.T, source string) {
		if html := renderMarkdown([]byte(source)); active.MatchString(html) {
			t.Error(html)
		}
	})
}
