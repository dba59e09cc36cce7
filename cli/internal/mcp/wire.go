package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"comet/engine/files"
	"comet/engine/text"
)

// The error codes of JSON-RPC, and one of the protocol's own.
const (
	parseError         = -32700
	invalidRequest     = -32600
	methodNotFound     = -32601
	invalidParams      = -32602
	unsupportedVersion = -32022
)

type request struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
}

type response struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  object          `json:"result,omitzero"`
	Error   *failure        `json:"error,omitempty"`
}

type failure struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    object `json:"data,omitempty"`
}

func refusal(id json.RawMessage, code int, message string) *response {
	return &response{JSONRPC: "2.0", ID: id, Error: &failure{Code: code, Message: message}}
}

// Serve answers each line until the input ends. A slow tool holds up no other request.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	var running sync.WaitGroup
	defer running.Wait()
	var writing sync.Mutex
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, 4*files.MaxRequest)
	for lines.Scan() {
		line := bytes.Clone(bytes.TrimSpace(lines.Bytes()))
		if len(line) == 0 {
			continue
		}
		running.Go(func() {
			if answer, isDue := s.answerLine(ctx, line); isDue {
				writing.Lock()
				defer writing.Unlock()
				fmt.Fprintln(out, text.Encode(answer))
			}
		})
	}
	return lines.Err()
}

// answerLine answers a message, or a batch of them. Nothing is due for notifications.
func (s *Server) answerLine(ctx context.Context, line []byte) (answer any, isDue bool) {
	if !json.Valid(line) {
		return refusal(nil, parseError, "the line is not JSON"), true
	}
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		single := s.answer(ctx, line)
		return single, single != nil
	}
	var answers []*response
	for _, message := range batch {
		if single := s.answer(ctx, message); single != nil {
			answers = append(answers, single)
		}
	}
	return answers, len(answers) > 0
}

// answer returns nil for a notification.
func (s *Server) answer(ctx context.Context, message []byte) *response {
	var asked request
	if json.Unmarshal(message, &asked) != nil || asked.JSONRPC != "2.0" || asked.Method == "" {
		return refusal(nil, invalidRequest, "the message is no JSON-RPC 2.0 request")
	}
	if asked.ID == nil {
		return nil
	}
	var in params
	if asked.Params != nil {
		if err := json.Unmarshal(asked.Params, &in); err != nil {
			return refusal(asked.ID, invalidParams, err.Error())
		}
	}
	result, failed := s.call(ctx, asked.Method, in)
	return &response{JSONRPC: "2.0", ID: asked.ID, Result: result, Error: failed}
}
