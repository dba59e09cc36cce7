# Recorded from comet's plugin in OpenCode 1.18.33 by fixtures/realhosts, with shorter paths.

- name: a conversation starts
  event: session-start
  input: >
    {"session_id": "ses_d4e2671beffegv45bmj9qJBnVY", "cwd": "/r"}
  payload:
    SessionID: "ses_d4e2671beffegv45bmj9qJBnVY"
    Folder: "/r"
  answer: {"Context": "the briefing"}
  reply: >
    {"context": "the briefing"}

- name: an edit is denied
  event: pre-tool-use
  input: >
    {"session_id": "ses_d4e2671beffegv45bmj9qJBnVY", "cwd": "/r", "tool_name": "write", "tool_input": {"content":
    "module.exports = \"bye\";\n", "filePath": "/r/src/bye.js"}}
  payload:
    SessionID: "ses_d4e2671beffegv45bmj9qJBnVY"
    Folder: "/r"
    Tool: {"Name": "write", "Path": "/r/src/bye.js"}
  kind: edit
  answer: {"Denial": "no change is open"}
  reply: >
    {"denial": "no change is open"}

- name: a command fails
  event: post-tool-use
  input: >
    {"session_id": "ses_d4e2671beffegv45bmj9qJBnVY", "cwd": "/r", "tool_name": "bash", "tool_input": {"command":
    "comet done", "description": "Run"}, "tool_response": {"exit_code": 1}}
  payload:
    SessionID: "ses_d4e2671beffegv45bmj9qJBnVY"
    Folder: "/r"
    Tool: {"Name": "bash", "Command": "comet done"}
  kind: shell
  exitedBadly: true
  reply: >
    {}
