package httpapi

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	markdown "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// pipeTables reads and renders GitHub's tables. goldmark has them in its
// extension package, but importing that adds a millisecond to every start of comet.
type pipeTables struct{}

// tablePart is a table, a row or a cell. It borrows the kind of a thematic break, since a new kind is a global.
type tablePart struct {
	ast.BaseBlock
	tag string
}

func (*tablePart) Kind() ast.NodeKind              { return ast.KindThematicBreak }
func (p *tablePart) Dump(source []byte, level int) { ast.DumpHelper(p, source, level, nil, nil) }

// cellsOf splits a line at its unescaped pipes.
func cellsOf(line markdown.Segment, source []byte) (cells []markdown.Segment) {
	line = line.TrimLeftSpace(source)
	line = line.TrimRightSpace(source)
	start := line.Start
	for i := line.Start; i <= line.Stop; i++ {
		if i < line.Stop && (source[i] != '|' || i > line.Start && source[i-1] == '\\') {
			continue
		}
		if outerPipe := i == start && (i == line.Start || i == line.Stop); !outerPipe {
			cell := markdown.NewSegment(start, i)
			cell = cell.TrimLeftSpace(source)
			cells = append(cells, cell.TrimRightSpace(source))
		}
		start = i + 1
	}
	return cells
}

// Transform turns a paragraph whose second line is a row of dashes into a table.
func (pipeTables) Transform(paragraph *ast.Paragraph, reader markdown.Reader, _ parser.Context) {
	lines, source := paragraph.Lines(), reader.Source()
	if lines.Len() < 2 {
		return
	}
	rule := lines.At(1)
	if dashes := rule.Value(source); !bytes.Contains(dashes, []byte("|")) || !bytes.Contains(dashes, []byte("-")) || len(bytes.Trim(dashes, "|-: \t\r\n")) > 0 {
		return
	}
	table := &tablePart{tag: "table"}
	for i, tag := 0, "th"; i < lines.Len(); i, tag = max(i+1, 2), "td" {
		row := &tablePart{tag: "tr"}
		for _, segment := range cellsOf(lines.At(i), source) {
			cell := &tablePart{tag: tag}
			cell.Lines().Append(segment)
			row.AppendChild(row, cell)
		}
		table.AppendChild(table, row)
	}
	paragraph.Parent().ReplaceChild(paragraph.Parent(), paragraph, table)
}

func (pipeTables) RegisterFuncs(registry renderer.NodeRendererFuncRegisterer) {
	registry.Register(ast.KindThematicBreak, func(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		markup := ""
		switch part, isPart := node.(*tablePart); {
		case isPart && entering:
			markup = "<" + part.tag + ">"
		case isPart:
			markup = "</" + part.tag + ">"
		case entering:
			markup = "<hr>\n"
		}
		_, err := w.WriteString(markup)
		return ast.WalkContinue, err
	})
}
