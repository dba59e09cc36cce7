package httpapi

import (
	"regexp"
	"strings"
	"testing"
)

func TestRenderMarkdown(t *testing.T) {
	const pictureAndLocalLinks = "![*a* picture](https://a.example/p.png) [file](a.md) <ftp://a.example>"
	hugeTable := strings.Repeat("|a", 600) + "\n" + strings.Repeat("|-", 600) + strings.Repeat("\nb", 600)
	for _, c := range []struct{ source, want string }{
		{"Sizes:\n| a | 二 |\n|---|--:|\n| `x\\|y` |\n", `<th align="right">二</th>`},
		{"a | b\r\n--|--\r\n`x\\|y` | 2\r\n", "<td><code>x|y</code></td>"},
		{"~~old~~ [site](https://a.example)", `<del>old</del> <a href="https://a.example">site</a>`},
		{pictureAndLocalLinks, "<p><em>a</em> picture file ftp://a.example</p>"},
		{"A List<Attempt>,<br>kept", "<p>A List&lt;Attempt&gt;,&lt;br&gt;kept</p>"},
		{"<details>\nThe catch\n</details>\n", "<pre>&lt;details&gt;\nThe catch\n&lt;/details&gt;"},
		{hugeTable, "<pre>|a|a"},
	} {
		if got := renderMarkdown([]byte(c.source)); !strings.Contains(got, c.want) {
			t.Errorf("%.80q gave %.400q, without %q", c.source, got, c.want)
		}
	}
}

func TestOnlyABlankLineEndsTheCountOfCells(t *testing.T) {
	header, rows := strings.Repeat("|a", 600)+"\n"+strings.Repeat("|-", 600)+"\n", strings.Repeat("\nb", 600)
	for line, want := range map[string]string{" \t\r": "<table>", "\u00a0": "<pre>", "\u3000": "<pre>"} {
		if got := renderMarkdown([]byte(header + line + rows)); !strings.HasPrefix(got, want) {
			t.Errorf("with the line %q it gave %d bytes, %.40q", line, len(got), got)
		}
	}
}

func FuzzRenderMarkdown(f *testing.F) {
	f.Add("| a | b |\n|---|:-:|\n| `x\\|y` | <script>1</script> |\n\n![i](u) [l](javascript:x) <https://a.example>\n")
	active := regexp.MustCompile(`(?i)<(script|img|iframe)|<a href="(javascript|data):`)
	f.Fuzz(func(t *testing.T, source string) {
		if html := renderMarkdown([]byte(source)); active.MatchString(html) {
			t.Error(html)
		}
	})
}
