- name: a conversation starts
  event: session-start
  input: >
    {"session_id":"s1","cwd":"/r","hook_event_name":"SessionStart","model":"m","source":"compact"}
  payload: {SessionID: s1, Folder: /r}
  answer: {Context: the briefing}
  reply: >
    {"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"the briefing"}}

- name: a prompt
  event: user-prompt-submit
  input: >
    {"session_id":"s1","turn_id":"u1","cwd":"/r","model":"m","prompt":"Add a login"}
  payload: {SessionID: s1, Folder: /r, TurnID: u1, Prompt: Add a login}

- name: a patch is denied
  event: pre-tool-use
  input: >
    {"session_id":"s1","cwd":"/r","tool_name":"apply_patch","tool_input":{"command":"*** Delete File: old.go\n"}}
  payload: {SessionID: s1, Folder: /r, Tool: {Name: apply_patch, Command: "*** Delete File: old.go\n"}}
  kind: patch
  answer: {Denial: no change is open}
  reply: >
    {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny",
    "permissionDecisionReason":"no change is open"}}

- name: a command as an argv, in a folder of its own
  event: pre-tool-use
  input: >
    {"session_id":"s1","cwd":"/r","tool_name":"shell","tool_input":{"command":["touch","a b"],"workdir":"src"}}
  payload: {SessionID: s1, Folder: /r, Tool: {Name: shell, Command: touch 'a b', Folder: src}}
  kind: shell

- name: a status at the start of the result
  event: post-tool-use
  input: >
    {"session_id":"s1","tool_name":"Bash","tool_input":{"command":"make"},"tool_response":"Exit code: 2\nOutput:\n"}
  payload: {SessionID: s1, Tool: {Name: Bash, Command: make}}
  kind: shell
  exitedBadly: true

- name: a status in a sentence
  event: post-tool-use
  input: >
    {"session_id":"s1","tool_name":"exec_command","tool_input":{"cmd":"make"},
    "tool_response":"Wall time: 1s\nProcess exited with code 1\n"}
  payload: {SessionID: s1, Tool: {Name: exec_command, Command: make}}
  kind: shell
  exitedBadly: true

- name: a status in a field
  event: post-tool-use
  input: >
    {"session_id":"s1","tool_name":"Bash","tool_input":{"command":"make"},"tool_response":{"exit_code":1}}
  payload: {SessionID: s1, Tool: {Name: Bash, Command: make}}
  kind: shell
  exitedBadly: true

- name: a command that passed
  event: post-tool-use
  input: >
    {"session_id":"s1","tool_name":"Bash","tool_input":{"command":"make"},"tool_response":"Exit code: 0\n"}
  payload: {SessionID: s1, Tool: {Name: Bash, Command: make}}
  kind: shell

- name: a stop is never blocked, or remarked on
  event: stop
  input: >
    {"session_id":"s1","cwd":"/r","stop_hook_active":false}
  payload: {SessionID: s1, Folder: /r}
  answer: {Notice: a task is open}
  reply: "{}"

- name: comet fails at a stop
  event: stop
  input: >
    {"session_id":"s1","cwd":"/r"}
  payload: {SessionID: s1, Folder: /r}
  answer: {Unchecked: true, Notice: it failed}
  reply: >
    {"systemMessage":"it failed"}
