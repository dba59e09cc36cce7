package httpapi

import (
	"bytes"
	"html"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	markdown "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"comet/engine/text"
)

// maxRendered bounds the time that an odd document can take to render. Longer ones show as plain text.
const maxRendered = 256 << 10

// renderMarkdown returns HTML that is safe to insert: goldmark leaves raw HTML
// out, and here images and all but plain web links become their text.
func renderMarkdown(source []byte) string {
	plain := "<pre>" + html.EscapeString(text.Clip(string(source), 4*maxRendered)) + "</pre>"
	if len(source) > maxRendered {
		return plain
	}
	converter := goldmark.New(goldmark.WithParserOptions(parser.WithParagraphTransformers(util.Prioritized(pipeTables{}, 200))),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(pipeTables{}, 500))))
	document := converter.Parser().Parse(markdown.NewReader(source))
	var unwanted []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		link, isLink := node.(*ast.Link)
		auto, isAuto := node.(*ast.AutoLink)
		if entering && (node.Kind() == ast.KindImage || isLink && !isWebLink(link.Destination) || isAuto && !isWebLink(auto.URL(source))) {
			unwanted = append(unwanted, node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range slices.Backward(unwanted) {
		if auto, isAuto := node.(*ast.AutoLink); isAuto {
			node.AppendChild(node, ast.NewString(auto.Label(source)))
		}
		for node.HasChildren() {
			node.Parent().InsertBefore(node.Parent(), node, node.FirstChild())
		}
		node.Parent().RemoveChild(node.Parent(), node)
	}
	var out strings.Builder
	if converter.Renderer().Render(&out, source, document) != nil {
		return plain
	}
	return out.String()
}

func isWebLink(destination []byte) bool {
	return bytes.HasPrefix(destination, []byte("https://")) || bytes.HasPrefix(destination, []byte("http://"))
}

type diffLine struct {
	Op   string `json:"op"`
	Text string `json:"text"`
}

func diffLines(before, after []byte) []diffLine {
	lines := []diffLine{}
	unified := string(diff.Diff("before", []byte(text.LF(string(before))), "after", []byte(text.LF(string(after)))))
	_, hunks, _ := strings.Cut(unified, "+++ after\n")
	for line := range strings.Lines(hunks) {
		switch op := line[:1]; {
		case op == "@" && len(lines) > 0:
			lines = append(lines, diffLine{Op: "…"})
		case op == " " || op == "+" || op == "-":
			lines = append(lines, diffLine{op, strings.TrimSuffix(line[1:], "\n")})
		}
	}
	return lines
}
