// Package mcp serves tools by the Model Context Protocol, over lines of JSON-RPC.
//
// The protocol's SDK would do this, but its package initialisation cost every command half a millisecond. The tests
// use the SDK's client.
package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
)

// statelessVersion is the first version with no handshake: each request names its version, and each result its type.
const statelessVersion = "2026-07-28"

// handshakeVersions are the earlier ones, newest first.
func handshakeVersions() []string {
	return []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}
}

func allVersions() []string { return append([]string{statelessVersion}, handshakeVersions()...) }

// Server offers a fixed list of tools.
type Server struct {
	Name, Version, Instructions string
	Tools                       []Tool
}

type object = map[string]any

// params are the parameters of all the methods that are served.
type params struct {
	ProtocolVersion string          `json:"protocolVersion"`
	Name            string          `json:"name"`
	Arguments       json.RawMessage `json:"arguments"`
	Meta            struct {
		ProtocolVersion string `json:"io.modelcontextprotocol/protocolVersion"`
	} `json:"_meta"`
}

// call answers one request, in the form of its version.
func (s *Server) call(ctx context.Context, method string, in params) (object, *failure) {
	version := in.Meta.ProtocolVersion
	if version > statelessVersion {
		versions := object{"supported": allVersions(), "requested": version}
		return nil, &failure{Code: unsupportedVersion, Message: "unsupported protocol version", Data: versions}
	}
	result, failed := s.run(ctx, method, in)
	if failed == nil && version == statelessVersion {
		result["resultType"] = "complete"
		result["_meta"] = object{"io.modelcontextprotocol/serverInfo": s.identity()}
	}
	return result, failed
}

func (s *Server) run(ctx context.Context, method string, in params) (object, *failure) {
	switch method {
	case "initialize":
		return s.initialize(in.ProtocolVersion), nil
	case "server/discover":
		return s.discover(), nil
	case "tools/call":
		return s.callTool(ctx, in)
	case "tools/list":
		return listing("tools", s.Tools), nil
	// Some hosts ask for the rest, whatever the server says that it has.
	case "prompts/list":
		return listing("prompts", []any{}), nil
	case "resources/list":
		return listing("resources", []any{}), nil
	case "resources/templates/list":
		return listing("resourceTemplates", []any{}), nil
	case "ping", "logging/setLevel":
		return object{}, nil
	}
	return nil, &failure{Code: methodNotFound, Message: fmt.Sprintf("unknown method %q", method)}
}

func (s *Server) identity() object { return object{"name": s.Name, "version": s.Version} }

func capabilities() object { return object{"tools": object{}} }

func (s *Server) initialize(version string) object {
	if !slices.Contains(handshakeVersions(), version) {
		version = handshakeVersions()[0]
	}
	return object{
		"protocolVersion": version,
		"serverInfo":      s.identity(),
		"capabilities":    capabilities(),
		"instructions":    s.Instructions,
	}
}

func (s *Server) discover() object {
	result := listing("supportedVersions", allVersions())
	result["capabilities"] = capabilities()
	result["instructions"] = s.Instructions
	return result
}

// listing is a list that the client should not keep, since an upgrade may change it.
func listing(name string, list any) object {
	return object{name: list, "ttlMs": 0, "cacheScope": "public"}
}

func (s *Server) callTool(ctx context.Context, in params) (object, *failure) {
	i := slices.IndexFunc(s.Tools, func(tool Tool) bool { return tool.Name == in.Name })
	if i < 0 {
		return nil, &failure{Code: invalidParams, Message: fmt.Sprintf("unknown tool %q", in.Name)}
	}
	output, succeeded := s.Tools[i].run(ctx, in.Arguments)
	result := object{"content": []object{{"type": "text", "text": output}}}
	if !succeeded {
		result["isError"] = true
	}
	return result, nil
}
