package httpapi

import (
	"bytes"
	"html"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"comet/engine/text"
)

// These bound the time that an odd document can take to render. Past them it shows as plain text.
const (
	maxRendered = 256 << 10
	maxCells    = 250_000
)

// mostCells is how many cells the tables could have, since each row is padded to the width of its header.
func mostCells(source []byte) (cells int) {
	width := 0
	for line := range bytes.Lines(source) {
		if util.IsBlank(line) { // as the parser sees it: a line of no-break spaces is a row
			width = 0
		}
		width = max(width, bytes.Count(line, []byte("|")))
		cells += width
	}
	return cells
}

// renderMarkdown returns HTML that is safe to insert: goldmark leaves raw HTML
// out, and here images and all but plain web links become their text.
func renderMarkdown(source []byte) string {
	if len(source) > maxRendered || mostCells(source) > maxCells {
		return renderPlain(source)
	}
	document := parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser())).Parse(source)
	var unwanted []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		link, isLink := node.(*ast.Link)
		auto, isAuto := node.(*ast.AutoLink)
		if entering && (node.Kind() == ast.KindImage || isLink && !isWebLink(link.Destination.Value(source)) || isAuto && !isWebLink(auto.Destination.Value(source))) {
			unwanted = append(unwanted, node)
		}
		return ast.WalkContinue, nil
	})
	for _, node := range slices.Backward(unwanted) {
		if auto, isAuto := node.(*ast.AutoLink); isAuto {
			node.AppendChild(ast.NewText(auto.Label))
		}
		for node.HasChildren() {
			node.Parent().InsertBefore(node, node.FirstChild())
		}
		node.Parent().RemoveChild(node)
	}
	var out strings.Builder
	// The page's content policy forbids style attributes.
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	if renderer.New(renderer.WithExtensions(tables, extension.NewStrikethroughHTMLRenderer())).Render(&out, source, document) != nil {
		return renderPlain(source)
	}
	return out.String()
}

func renderPlain(source []byte) string {
	return "<pre>" + html.EscapeString(text.Clip(string(source), 4*maxRendered)) + "</pre>"
}

func isWebLink(destination string) bool {
	return strings.HasPrefix(destination, "https://") || strings.HasPrefix(destination, "http://")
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
