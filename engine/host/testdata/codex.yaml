# Recorded from Codex 0.169.0 by fixtures/realhosts, with shorter paths.

- name: a conversation starts
  event: session-start
  input: >
    {"session_id": "01a2b1d8-beca-7cb3-98f6-64006003c40f", "transcript_path": "/t.jsonl", "cwd": "/r",
    "hook_event_name": "SessionStart", "model": "gpt-6.1-sol", "permission_mode": "bypassPermissions", "source":
    "startup"}
  payload:
    SessionID: "01a2b1d8-beca-7cb3-98f6-64006003c40f"
    Folder: "/r"
  answer: {"Context": "the briefing"}
  reply: >
    {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "the briefing"}}

- name: a prompt
  event: user-prompt-submit
  input: >
    {"session_id": "01a2b1d8-beca-7cb3-98f6-64006003c40f", "turn_id": "01a2b1d8-c014-7241-bcdb-51e9a9a6b54a",
    "transcript_path": "/t.jsonl", "cwd": "/r", "hook_event_name": "UserPromptSubmit", "model": "gpt-6.1-sol",
    "permission_mode": "bypassPermissions", "prompt": "Say goodbye too"}
  payload:
    SessionID: "01a2b1d8-beca-7cb3-98f6-64006003c40f"
    Folder: "/r"
    TurnID: "01a2b1d8-c014-7241-bcdb-51e9a9a6b54a"
    Prompt: "Say goodbye too"

- name: a patch is denied
  event: pre-tool-use
  input: >
    {"session_id": "01a2b1d8-beca-7cb3-98f6-64006003c40f", "turn_id": "01a2b1d8-c014-7241-bcdb-51e9a9a6b54a",
    "transcript_path": "/t.jsonl", "cwd": "/r", "hook_event_name": "PreToolUse", "model": "gpt-6.1-sol",
    "permission_mode": "bypassPermissions", "tool_name": "apply_patch", "tool_input": {"command": "*** Begin
    Patch\n*** Add File: /r/src/bye.js\n+module.exports = \"bye\";\n*** End Patch\n"}, "tool_use_id":
    "exec-9ff0d4c6-2e34-4f09-8dd7-b93701311367"}
  payload:
    SessionID: "01a2b1d8-beca-7cb3-98f6-64006003c40f"
    Folder: "/r"
    TurnID: "01a2b1d8-c014-7241-bcdb-51e9a9a6b54a"
    Tool: {"Name": "apply_patch", "Command": "*** Begin Patch\n*** Add File: /r/src/bye.js\n+module.exports = \"bye\";\n*** End Patch\n"}
  kind: patch
  answer: {"Denial": "no change is open"}
  reply: >
    {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason":
    "no change is open"}}

- name: the output of a command is not its status
  event: post-tool-use
  input: >
    {"session_id": "01a2b1e1-f51b-7651-86e6-fe6e1fe6e2a8", "turn_id": "01a2b1e1-f5b1-7950-99fb-a7fa3ddbee21",
    "transcript_path": "/t.jsonl", "cwd": "/r", "hook_event_name": "PostToolUse", "model": "gpt-6.1-sol",
    "permission_mode": "bypassPermissions", "tool_name": "Bash", "tool_input": {"command": "echo 'Exit code: 3'; node
    --version"}, "tool_response": "Exit code: 3\nv20.20.2\n", "tool_use_id":
    "exec-59450ff2-7da7-45bf-996d-d44e0fd09db4"}
  payload:
    SessionID: "01a2b1e1-f51b-7651-86e6-fe6e1fe6e2a8"
    Folder: "/r"
    TurnID: "01a2b1e1-f5b1-7950-99fb-a7fa3ddbee21"
    Tool: {"Name": "Bash", "Command": "echo 'Exit code: 3'; node --version"}
  kind: shell

- name: a subagent is given a name
  event: pre-tool-use
  input: >
    {"session_id": "01a2b1e3-210a-7902-bd1a-63fc7e08506b", "turn_id": "01a2b1e3-2151-7452-aea0-8b756816d2ba",
    "transcript_path": "/t.jsonl", "cwd": "/r", "hook_event_name": "PreToolUse", "model": "gpt-6.1-sol",
    "permission_mode": "bypassPermissions", "tool_name": "collaborationspawn_agent", "tool_input": {"fork_turns":
    "none", "message": "You are the helper.", "task_name": "helper1"}, "tool_use_id": "call_001"}
  payload:
    SessionID: "01a2b1e3-210a-7902-bd1a-63fc7e08506b"
    Folder: "/r"
    TurnID: "01a2b1e3-2151-7452-aea0-8b756816d2ba"
    Tool: {"Name": "collaborationspawn_agent", "Subagent": "helper1"}
  kind: spawn

- name: a stop is never blocked, or remarked on
  event: stop
  input: >
    {"session_id": "01a2b1e3-210a-7902-bd1a-63fc7e08506b", "turn_id": "01a2b1e3-2151-7452-aea0-8b756816d2ba",
    "transcript_path": "/t.jsonl", "cwd": "/r", "hook_event_name": "Stop", "model": "gpt-6.1-sol", "permission_mode":
    "bypassPermissions", "stop_hook_active": false, "last_assistant_message": "Is that what you wanted?"}
  payload:
    SessionID: "01a2b1e3-210a-7902-bd1a-63fc7e08506b"
    Folder: "/r"
    TurnID: "01a2b1e3-2151-7452-aea0-8b756816d2ba"
  answer: {"Notice": "a task is open"}
  reply: >
    {}

# These are written by hand.

- name: a command as an argv, in a folder of its own
  event: pre-tool-use
  input: >
    {"session_id":"s1","cwd":"/r","tool_name":"shell","tool_input":{"command":["touch","a b"],"workdir":"src"}}
  payload: {SessionID: s1, Folder: /r, Tool: {Name: shell, Command: touch 'a b', Folder: src}}
  kind: shell

- name: a status in a field
  event: post-tool-use
  input: >
    {"session_id":"s1","tool_name":"Bash","tool_input":{"command":"make"},"tool_response":{"exit_code":1}}
  payload: {SessionID: s1, Tool: {Name: Bash, Command: make}}
  kind: shell
  exitedBadly: true

- name: comet fails at a stop
  event: stop
  input: >
    {"session_id":"s1","cwd":"/r"}
  payload: {SessionID: s1, Folder: /r}
  answer: {Unchecked: true, Notice: it failed}
  reply: >
    {"systemMessage":"it failed"}
