package httpapi

import (
	"bytes"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	rendering "github.com/yuin/goldmark/v2/renderer"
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

// renderMarkdown returns HTML that is safe to insert: raw HTML, images and all but plain web links become text.
func renderMarkdown(source []byte) string {
	if len(source) > maxRendered || mostCells(source) > maxCells {
		return renderPlain(source)
	}
	parse := parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser())
	document := parser.New(parse).Parse(source)
	for _, node := range slices.Backward(unsafeNodes(document, source)) {
		replaceWithText(node)
	}
	// The page's content policy forbids style attributes.
	tables := extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))
	toHTML := renderer.New(renderer.WithExtensions(tables, extension.NewStrikethroughHTMLRenderer()),
		renderer.WithNodeRendererDecorator(ast.KindRawHTML, showAsText),
		renderer.WithNodeRendererDecorator(ast.KindHTMLBlock, showAsText))
	var out strings.Builder
	if err := toHTML.Render(&out, source, document); err != nil {
		return renderPlain(source)
	}
	return out.String()
}

// showAsText replaces goldmark's way with raw HTML, which is to leave it out: `List<Attempt>` would lose a word.
func showAsText(renderer.NodeRenderer) renderer.NodeRenderer {
	return renderer.NodeRendererFunc(writeEscaped)
}

func writeEscaped(
	w io.Writer, source []byte, node ast.Node, entering bool, _ rendering.Context,
) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var escaped string
	switch node := node.(type) {
	case *ast.RawHTML:
		escaped = html.EscapeString(string(node.Value.Bytes(source)))
	case *ast.HTMLBlock:
		escaped = "<pre>" + html.EscapeString(string(node.Value.Bytes(source))) + "</pre>\n"
	}
	_, err := io.WriteString(w, escaped)
	return ast.WalkSkipChildren, err
}

func unsafeNodes(document ast.Node, source []byte) []ast.Node {
	var found []ast.Node
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && isUnsafe(node, source) {
			found = append(found, node)
		}
		return ast.WalkContinue, nil
	})
	return found
}

func isUnsafe(node ast.Node, source []byte) bool {
	switch node := node.(type) {
	case *ast.Image:
		return true
	case *ast.Link:
		return !isWebLink(node.Destination.Value(source))
	case *ast.AutoLink:
		return !isWebLink(node.Destination.Value(source))
	}
	return false
}

func replaceWithText(node ast.Node) {
	if link, isAutoLink := node.(*ast.AutoLink); isAutoLink {
		node.AppendChild(ast.NewText(link.Label))
	}
	for node.HasChildren() {
		node.Parent().InsertBefore(node, node.FirstChild())
	}
	node.Parent().RemoveChild(node)
}

func renderPlain(source []byte) string {
	return "<pre>" + html.EscapeString(text.Clip(string(source), 4*maxRendered)) + "</pre>"
}

func isWebLink(destination string) bool {
	return strings.HasPrefix(destination, "https://") || strings.HasPrefix(destination, "http://")
}
