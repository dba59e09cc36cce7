- name: a conversation starts
  event: session-start
  input: >
    {"session_id":"s1","cwd":"/r","hook_event_name":"SessionStart","source":"startup","session_title":"Login"}
  payload: {SessionID: s1, SessionTitle: Login, Folder: /r}
  answer: {Context: the briefing}
  reply: >
    {"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"the briefing"}}

- name: a prompt
  event: user-prompt-submit
  input: >
    {"session_id":"s1","cwd":"/r","hook_event_name":"UserPromptSubmit","prompt":"加上登录","prompt_id":"p1"}
  payload: {SessionID: s1, Folder: /r, Prompt: 加上登录}
  answer: {Context: a signal}
  reply: >
    {"hookSpecificOutput":{"hookEventName":"UserPromptSubmit","additionalContext":"a signal"}}

- name: an edit is denied
  event: pre-tool-use
  input: >
    {"session_id":"s1","cwd":"/r","hook_event_name":"PreToolUse","tool_name":"Edit","tool_use_id":"t1",
    "tool_input":{"file_path":"/r/main.go","old_string":"1","new_string":"2"}}
  payload: {SessionID: s1, Folder: /r, Tool: {Name: Edit, Path: /r/main.go}}
  kind: edit
  answer: {Denial: no change is open}
  reply: >
    {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny",
    "permissionDecisionReason":"no change is open"}}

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

- name: a subagent starts
  event: subagent-start
  input: >
    {"session_id":"s1","cwd":"/r","agent_id":"a1","agent_type":"Explore"}
  payload: {SessionID: s1, Folder: /r, SubagentID: a1}
  answer: {Context: the paths}
  reply: >
    {"hookSpecificOutput":{"hookEventName":"SubagentStart","additionalContext":"the paths"}}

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
