# Recorded from Copilot CLI 1.0.102 by fixtures/realhosts, with shorter paths.

- name: a conversation starts
  event: session-start
  input: >
    {"hook_event_name": "SessionStart", "session_id": "b2e6f9c7-eae1-4eba-936e-5ddf5591193b", "timestamp":
    "2026-12-26T10:15:20.668Z", "cwd": "/r", "source": "new", "initial_prompt": "Say goodbye too"}
  payload:
    SessionID: "b2e6f9c7-eae1-4eba-936e-5ddf5591193b"
    Folder: "/r"
  answer: {"Context": "the briefing"}
  reply: >
    {"additionalContext": "the briefing"}

- name: a prompt
  event: user-prompt-submit
  input: >
    {"hook_event_name": "UserPromptSubmit", "session_id": "b2e6f9c7-eae1-4eba-936e-5ddf5591193b", "timestamp":
    "2026-12-26T10:15:21.353Z", "cwd": "/r", "prompt": "Say goodbye too"}
  payload:
    SessionID: "b2e6f9c7-eae1-4eba-936e-5ddf5591193b"
    Folder: "/r"
    Prompt: "Say goodbye too"

- name: an edit is denied
  event: pre-tool-use
  input: >
    {"hook_event_name": "PreToolUse", "session_id": "b2e6f9c7-eae1-4eba-936e-5ddf5591193b", "timestamp":
    "2026-12-26T10:15:22.079Z", "cwd": "/r", "tool_name": "Write", "tool_input": {"file_text": "module.exports =
    \"bye\";\n", "path": "/r/src/bye.js"}}
  payload:
    SessionID: "b2e6f9c7-eae1-4eba-936e-5ddf5591193b"
    Folder: "/r"
    Tool: {"Name": "Write", "Path": "/r/src/bye.js"}
  kind: edit
  answer: {"Denial": "no change is open"}
  reply: >
    {"permissionDecision": "deny", "permissionDecisionReason": "no change is open"}

- name: the task of a subagent is no prompt
  event: user-prompt-submit
  input: >
    {"hook_event_name": "UserPromptSubmit", "session_id": "56490ab8-6e52-41c8-8145-7289bf77137e", "timestamp":
    "2026-12-26T10:26:28.539Z", "cwd": "/r", "agent_id": "56490ab8-6e52-41c8-8145-7289bf77137e", "agent_type":
    "general-purpose", "parent_agent_id": "b013eb09-232b-4f67-aeda-7e2d459598dd", "prompt": "You are the helper."}
  payload:
    SessionID: "b013eb09-232b-4f67-aeda-7e2d459598dd"
    Folder: "/r"
    SubagentID: "56490ab8-6e52-41c8-8145-7289bf77137e"
    ShellIsStranger: true

- name: the shell of a subagent is told the Session
  event: pre-tool-use
  input: >
    {"hook_event_name": "PreToolUse", "session_id": "88517091-f356-4bb7-8abf-4f94a39f7c95", "timestamp":
    "2026-12-26T10:26:29.525Z", "cwd": "/r", "agent_id": "88517091-f356-4bb7-8abf-4f94a39f7c95", "agent_type":
    "general-purpose", "parent_agent_id": "b013eb09-232b-4f67-aeda-7e2d459598dd", "tool_name": "Bash", "tool_input":
    {"command": "comet prime", "description": "Run", "initial_wait": 120}}
  payload:
    SessionID: "b013eb09-232b-4f67-aeda-7e2d459598dd"
    Folder: "/r"
    SubagentID: "88517091-f356-4bb7-8abf-4f94a39f7c95"
    ShellIsStranger: true
    Tool: {"Name": "Bash", "Command": "comet prime"}
  kind: shell
  answer: {"Arguments": "{\"command\":\"comet prime --session s1\"}"}
  reply: >
    {"modifiedArgs": {"command": "comet prime --session s1"}}

- name: a stop is never blocked
  event: stop
  input: >
    {"hook_event_name": "Stop", "session_id": "b2e6f9c7-eae1-4eba-936e-5ddf5591193b", "timestamp":
    "2026-12-26T10:15:28.189Z", "cwd": "/r", "transcript_path": "/t.jsonl", "stop_reason": "end_turn",
    "stop_hook_active": false}
  payload:
    SessionID: "b2e6f9c7-eae1-4eba-936e-5ddf5591193b"
    Folder: "/r"
