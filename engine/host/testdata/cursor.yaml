- name: a conversation starts
  event: session-start
  input: >
    {"conversation_id":"c1","session_id":"c1","cursor_version":"3.0.0","workspace_roots":["/r","/lib"]}
  payload: {SessionID: c1, Roots: [/r, /lib]}
  answer: {Context: the briefing}
  reply: >
    {"additional_context":"the briefing"}

- name: a prompt goes on, and can carry nothing
  event: user-prompt-submit
  input: >
    {"conversation_id":"c1","generation_id":"g1","cursor_version":"3.0.0","prompt":"Add a login"}
  payload: {SessionID: c1, TurnID: g1, Prompt: Add a login}
  answer: {Context: a signal}
  reply: >
    {"continue":true}

- name: a deletion is denied
  event: pre-tool-use
  input: >
    {"conversation_id":"c1","cursor_version":"3.0.0","cwd":"/r","tool_name":"Delete","tool_input":{"path":"old"}}
  payload: {SessionID: c1, Folder: /r, Tool: {Name: Delete, Path: old}}
  kind: delete
  answer: {Denial: no change is open}
  reply: >
    {"permission":"deny","agent_message":"no change is open","user_message":"no change is open"}

- name: no objection is spoken, to a patch that is a bare string
  event: pre-tool-use
  input: >
    {"conversation_id":"c1","cursor_version":"3.0.0","tool_name":"ApplyPatch","tool_input":"*** Add File: new.go"}
  payload: {SessionID: c1, Tool: {Name: ApplyPatch, Command: "*** Add File: new.go"}}
  kind: patch
  reply: >
    {"permission":"allow"}

- name: a tool of another host
  event: pre-tool-use
  input: >
    {"conversation_id":"c1","cursor_version":"3.0.0","tool_name":"Edit","tool_input":{"filePath":"main.go"}}
  payload: {SessionID: c1, Tool: {Name: Edit, Path: main.go}}
  kind: edit
  reply: >
    {"permission":"allow"}

- name: a command fails
  event: post-tool-use
  input: >
    {"conversation_id":"c1","cursor_version":"3.0.0","tool_name":"Shell",
    "tool_input":{"command":"make","working_directory":"/r/src"},"tool_output":"{\"exitCode\":2}"}
  payload: {SessionID: c1, Tool: {Name: Shell, Command: make, Folder: /r/src}}
  kind: shell
  exitedBadly: true
  answer: {Context: the inbox}
  reply: >
    {"additional_context":"the inbox"}

- name: a tool never ran
  event: post-tool-use-failure
  input: >
    {"conversation_id":"c1","cursor_version":"3.0.0","tool_name":"Write","tool_input":{"file_path":"/r/main.go"},
    "failure_type":"permission_denied"}
  payload: {SessionID: c1, Tool: {Name: Write, Path: /r/main.go, Denied: true}}
  kind: edit
  reply: "{}"

- name: a subagent belongs to its parent's Session
  event: subagent-start
  input: >
    {"conversation_id":"c2","parent_conversation_id":"c1","cursor_version":"3.0.0","subagent_id":"a1"}
  payload: {SessionID: c1, SubagentID: a1}
  reply: >
    {"permission":"allow"}

- name: a stop is blocked
  event: stop
  input: >
    {"conversation_id":"c1","cursor_version":"3.0.0","status":"completed","loop_count":0}
  payload: {SessionID: c1, MayBlockStop: true}
  answer: {Block: a task is open}
  reply: >
    {"followup_message":"a task is open"}

- name: a second stop is not
  event: stop
  input: >
    {"conversation_id":"c1","cursor_version":"3.0.0","status":"completed","loop_count":1}
  payload: {SessionID: c1}
  reply: "{}"

- name: nor is the user's own
  event: stop
  input: >
    {"conversation_id":"c1","cursor_version":"3.0.0","status":"aborted","loop_count":0}
  payload: {SessionID: c1}
  reply: "{}"
