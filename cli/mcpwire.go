package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"comet/engine/files"
	"comet/engine/text"
)

// forgivingTransport answers a line that is no message with an error. The library would end the connection.
func forgivingTransport(in io.Reader, out io.Writer) mcp.Transport {
	replies := &sharedWriter{to: out}
	messages, passOn := io.Pipe()
	go func() { passOn.CloseWithError(siftMessages(in, passOn, replies)) }()
	return &mcp.IOTransport{Reader: messages, Writer: replies}
}

func siftMessages(in io.Reader, messages, replies io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, 4*files.MaxRequest)
	for lines.Scan() {
		line, to := bytes.TrimSpace(lines.Bytes()), messages
		if len(line) == 0 {
			continue
		}
		if flaw := flawOf(line); flaw != nil {
			line, to = []byte(`{"jsonrpc":"2.0","id":null,"error":`+text.Encode(flaw)+"}"), replies
		}
		if _, err := fmt.Fprintf(to, "%s\n", line); err != nil {
			return err
		}
	}
	return lines.Err()
}

// flawOf returns nil for a message, or a batch of them.
func flawOf(line []byte) *jsonrpc.Error {
	if !json.Valid(line) {
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the line is not JSON"}
	}
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: err.Error()}
		}
	}
	return nil
}

// sharedWriter keeps the lines of two writers apart. Closing it leaves standard output open.
type sharedWriter struct {
	lock sync.Mutex
	to   io.Writer
}

func (w *sharedWriter) Write(line []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.to.Write(line)
}

func (*sharedWriter) Close() error { return nil }

// withSingleTypes lists each argument with one type, since some hosts refuse ["null", "array"]. Null is still taken.
func withSingleTypes(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		list, isList := result.(*mcp.ListToolsResult)
		if err != nil || !isList {
			return result, err
		}
		list.Tools = slices.Clone(list.Tools)
		for i, tool := range list.Tools {
			var schema any
			if err := json.Unmarshal([]byte(text.Encode(tool.InputSchema)), &schema); err != nil {
				return nil, err
			}
			dropNullTypes(schema)
			listed := *tool
			listed.InputSchema = schema
			list.Tools[i] = &listed
		}
		return list, nil
	}
}

func dropNullTypes(schema any) {
	keywords, _ := schema.(map[string]any)
	if types, _ := keywords["type"].([]any); len(types) == 2 && types[0] == "null" {
		keywords["type"] = types[1]
	}
	for _, inner := range keywords {
		dropNullTypes(inner)
	}
}
