# Recorded from Claude Code 2.1.328 by fixtures/realhosts, with shorter paths.

- name: a conversation starts
  event: session-start
  input: >
    {"session_id": "f29b0d70-e01d-49be-8e4a-0e89fccce2f0", "transcript_path": "/t.jsonl", "cwd": "/r",
    "hook_event_name": "SessionStart", "source": "startup"}
  payload:
    SessionID: "f29b0d70-e01d-49be-8e4a-0e89fccce2f0"
    Folder: "/r"
  answer: {"Context": "the briefing"}
  reply: >
    {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "the briefing"}}

- name: a conversation is cleared
  event: session-start
  input: >
    {"session_id": "3ef9d6eb-26c7-4586-892a-c7371f4b7bdb", "transcript_path": "/t.jsonl", "cwd": "/r",
    "hook_event_name": "SessionStart", "source": "clear"}
  payload:
    SessionID: "3ef9d6eb-26c7-4586-892a-c7371f4b7bdb"
    Folder: "/r"
    Cleared: true

- name: a prompt
  event: user-prompt-submit
  input: >
    {"session_id": "f29b0d70-e01d-49be-8e4a-0e89fccce2f0", "transcript_path": "/t.jsonl", "cwd": "/r", "prompt_id":
    "a8f2c1dc-7bee-4c6a-bf59-a825dcdeaca6", "permission_mode": "acceptEdits", "hook_event_name": "UserPromptSubmit",
    "prompt": "Say goodbye too"}
  payload:
    SessionID: "f29b0d70-e01d-49be-8e4a-0e89fccce2f0"
    Folder: "/r"
    Prompting: true
    Prompt: "Say goodbye too"
  answer: {"Context": "a signal"}
  reply: >
    {"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": "a signal"}}

- name: an edit is denied
  event: pre-tool-use
  input: >
    {"session_id": "f29b0d70-e01d-49be-8e4a-0e89fccce2f0", "transcript_path": "/t.jsonl", "cwd": "/r", "prompt_id":
    "a8f2c1dc-7bee-4c6a-bf59-a825dcdeaca6", "permission_mode": "acceptEdits", "effort": {"level": "medium"},
    "hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"file_path": "/r/src/bye.js", "content":
    "module.exports = \"bye\";\n"}, "tool_use_id": "call_002"}
  payload:
    SessionID: "f29b0d70-e01d-49be-8e4a-0e89fccce2f0"
    Folder: "/r"
    Prompting: true
    Tool: {"Name": "Write", "Path": "/r/src/bye.js"}
  kind: edit
  answer: {"Denial": "no change is open"}
  reply: >
    {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason":
    "no change is open"}}

- name: a routine command needs no prompt
  event: pre-tool-use
  input: >
    {"session_id": "f29b0d70-e01d-49be-8e4a-0e89fccce2f0", "transcript_path": "/t.jsonl", "cwd": "/r", "prompt_id":
    "a8f2c1dc-7bee-4c6a-bf59-a825dcdeaca6", "permission_mode": "acceptEdits", "effort": {"level": "medium"},
    "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "comet done"}, "tool_use_id":
    "call_009"}
  payload:
    SessionID: "f29b0d70-e01d-49be-8e4a-0e89fccce2f0"
    Folder: "/r"
    Prompting: true
    Tool: {"Name": "Bash", "Command": "comet done"}
  kind: shell
  answer: {"Routine": true}
  reply: >
    {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}

- name: the user is asked
  event: pre-tool-use
  input: >
    {"session_id": "f29b0d70-e01d-49be-8e4a-0e89fccce2f0", "transcript_path": "/t.jsonl", "cwd": "/r", "prompt_id":
    "a8f2c1dc-7bee-4c6a-bf59-a825dcdeaca6", "permission_mode": "acceptEdits", "effort": {"level": "medium"},
    "hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "comet done --confirm"},
    "tool_use_id": "call_012"}
  payload:
    SessionID: "f29b0d70-e01d-49be-8e4a-0e89fccce2f0"
    Folder: "/r"
    Prompting: true
    Tool: {"Name": "Bash", "Command": "comet done --confirm"}
  kind: shell
  answer: {"Question": "yes?"}
  reply: >
    {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason":
    "yes?"}}

- name: a monitor runs a command
  event: pre-tool-use
  input: >
    {"session_id": "49b6790c-5aef-4f22-a080-e30033a76147", "transcript_path": "/t.jsonl", "cwd": "/r", "prompt_id":
    "336e1384-e4a4-4f22-b947-547610343489", "permission_mode": "acceptEdits", "effort": {"level": "medium"},
    "hook_event_name": "PreToolUse", "tool_name": "Monitor", "tool_input": {"description": "Watch", "timeout_ms":
    5000, "command": "echo 1 > src/other.js"}, "tool_use_id": "call_002"}
  payload:
    SessionID: "49b6790c-5aef-4f22-a080-e30033a76147"
    Folder: "/r"
    Prompting: true
    Tool: {"Name": "Monitor", "Command": "echo 1 > src/other.js"}
  kind: shell

- name: a subagent starts
  event: subagent-start
  input: >
    {"session_id": "dbaba7ce-f6e0-4804-9367-fd8e783fc929", "transcript_path": "/t.jsonl", "cwd": "/r", "prompt_id":
    "812d3728-d74d-4fbf-9d64-27e40fbabf69", "agent_id": "a4a6a04a9a422f35b", "agent_type": "general-purpose",
    "hook_event_name": "SubagentStart"}
  payload:
    SessionID: "dbaba7ce-f6e0-4804-9367-fd8e783fc929"
    Folder: "/r"
    SubagentID: "a4a6a04a9a422f35b"
  answer: {"Context": "the paths"}
  reply: >
    {"hookSpecificOutput": {"hookEventName": "SubagentStart", "additionalContext": "the paths"}}

- name: the agent stops with a question
  event: stop
  input: >
    {"session_id": "f29b0d70-e01d-49be-8e4a-0e89fccce2f0", "transcript_path": "/t.jsonl", "cwd": "/r", "prompt_id":
    "a8f2c1dc-7bee-4c6a-bf59-a825dcdeaca6", "permission_mode": "acceptEdits", "effort": {"level": "medium"},
    "hook_event_name": "Stop", "stop_hook_active": false, "last_assistant_message": "Is that what you wanted?",
    "background_tasks": [], "session_crons": []}
  payload:
    SessionID: "f29b0d70-e01d-49be-8e4a-0e89fccce2f0"
    Folder: "/r"
    Prompting: true

- name: the agent stops to wait for a subagent
  event: stop
  input: >
    {"session_id": "49b6790c-5aef-4f22-a080-e30033a76147", "transcript_path": "/t.jsonl", "cwd": "/r", "prompt_id":
    "336e1384-e4a4-4f22-b947-547610343489", "permission_mode": "acceptEdits", "effort": {"level": "medium"},
    "hook_event_name": "Stop", "stop_hook_active": false, "last_assistant_message": "I will wait.",
    "background_tasks": [{"id": "a22fe14a6aef31518", "type": "subagent", "status": "running", "description": "Help",
    "agent_type": "general-purpose"}], "session_crons": []}
  payload:
    SessionID: "49b6790c-5aef-4f22-a080-e30033a76147"
    Folder: "/r"
    Prompting: true

# These are written by hand.

- name: no objection is no reply
  event: pre-tool-use
  input: >
    {"session_id":"s1","cwd":"/r","tool_name":"NotebookEdit","tool_input":{"notebook_path":"/r/a.ipynb"}}
  payload: {SessionID: s1, Folder: /r, Tool: {Name: NotebookEdit, Path: /r/a.ipynb}}
  kind: edit

- name: a tool that only reads, with another host's mark among its arguments
  event: pre-tool-use
  input: >
    {"session_id":"s1","cwd":"/r","tool_name":"mcp__notes__find","tool_input":{"cursor_version":"3","path":7}}
  payload: {SessionID: s1, Folder: /r, Tool: {Name: mcp__notes__find}}

- name: a permission is refused
  event: permission-request
  input: >
    {"session_id":"s1","cwd":"/r","tool_name":"Bash","tool_input":{"command":"rm main.go"}}
  payload: {SessionID: s1, Folder: /r, Tool: {Name: Bash, Command: rm main.go}}
  kind: shell
  answer: {Denial: no change is open}
  reply: >
    {"hookSpecificOutput":{"hookEventName":"PermissionRequest",
    "decision":{"behavior":"deny","message":"no change is open"}}}

- name: comet fails after a tool
  event: post-tool-use
  input: >
    {"session_id":"s1","cwd":"/r","tool_name":"PowerShell","tool_input":{"command":"dir"},"tool_response":{"stdout":""}}
  payload: {SessionID: s1, Folder: /r, Tool: {Name: PowerShell, Command: dir}}
  kind: other shell
  answer: {Unchecked: true, Notice: it failed, Context: it failed}
  reply: >
    {"systemMessage":"it failed","hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"it failed"}}

- name: a stop is blocked
  event: stop
  input: >
    {"session_id":"s1","cwd":"/r","stop_hook_active":false,"last_assistant_message":"Done."}
  payload: {SessionID: s1, Folder: /r, MayBlockStop: true}
  answer: {Block: a task is open}
  reply: >
    {"decision":"block","reason":"a task is open"}

- name: a second stop is not
  event: stop
  input: >
    {"session_id":"s1","cwd":"/r","stop_hook_active":true}
  payload: {SessionID: s1, Folder: /r, StopWasBlocked: true}
  answer: {Notice: a task is open}
  reply: >
    {"systemMessage":"a task is open"}

- name: the end of background work is no prompt
  event: user-prompt-submit
  input: >
    {"session_id":"s1","cwd":"/r","prompt":"<task-notification>\n<status>completed</status>\n</task-notification>"}
  payload: {SessionID: s1, Folder: /r}
