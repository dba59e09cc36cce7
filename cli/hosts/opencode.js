import { spawnSync } from "node:child_process";

const notInstalled = "NOT_INSTALLED";

/**
 * Passes OpenCode's events on to `comet hook`. Whatever goes wrong there, the agent goes on.
 * @param {{directory: string}} project
 */
export const Comet = async ({ directory }) => {
  const installed = !spawnSync("comet", ["version"]).error;
  /** @type {Map<string, string>} The conversation that started each subagent. */
  const parents = new Map();
  /** @type {Set<string>} The conversations that have had their briefing. */
  const started = new Set();
  /** @type {Map<string, string>} What waits for a tool's result, or after a compaction for the next prompt. */
  const waiting = new Map();

  /** @type {(id: string) => string} */
  const rootOf = (id) => (parents.has(id) ? rootOf(parents.get(id) ?? "") : id);

  /** @type {(event: string, id: string, fields?: object) => {denial?: string, context?: string}} */
  const hook = (event, id, fields) => {
    const subagent = parents.has(id) ? id : undefined;
    const input = JSON.stringify({ session_id: rootOf(id), agent_id: subagent, cwd: directory, ...fields });
    const options = { input, cwd: directory, encoding: "utf8", timeout: 30_000 };
    try {
      return JSON.parse(spawnSync("comet", ["hook", event, "--platform", "opencode"], options).stdout) ?? {};
    } catch {
      return {};
    }
  };

  /** @type {(id: string) => string | undefined} */
  const start = (id) => {
    if (started.has(id)) return waiting.get(id);
    started.add(id);
    if (!installed) return notInstalled;
    return hook(parents.has(id) ? "subagent-start" : "session-start", id).context;
  };

  const end = () => {
    for (const id of started) {
      if (!parents.has(id)) hook("session-end", id);
    }
    started.clear();
  };
  process.once("exit", end);

  return {
    dispose: async () => end(),
    config: async (config) => {
      if (installed) config.mcp = { comet: { type: "local", command: ["comet", "mcp"] }, ...config.mcp };
    },
    event: async ({ event }) => {
      const { info, sessionID } = event.properties ?? {};
      if (event.type === "session.created" && info.parentID) parents.set(info.id, info.parentID);
      if (event.type === "session.compacted") waiting.set(sessionID, hook("session-start", sessionID).context ?? "");
    },
    "chat.message": async ({ sessionID }, { parts }) => {
      const told = [start(sessionID)];
      waiting.delete(sessionID);
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (typed.length > 0 && !parents.has(sessionID)) {
        const prompt = typed.map((part) => part.text).join("\n");
        told.push(hook("user-prompt-submit", sessionID, { prompt }).context);
      }
      const text = told.filter(Boolean).join("\n");
      const last = parts.at(-1);
      if (text && last) {
        parts.push({ id: `${last.id}c`, sessionID, messageID: last.messageID, type: "text", text, synthetic: true });
      }
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (waiting.get(sessionID)) system.push(waiting.get(sessionID));
    },
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID) env.COMET_OPENCODE_SESSION_ID = rootOf(sessionID);
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const { denial, context } = hook("pre-tool-use", sessionID, { tool_name: tool, tool_input: args });
      if (denial) throw new Error(denial);
      if (context) waiting.set(callID, context);
    },
    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const response = { exit_code: result.metadata?.exit };
      hook("post-tool-use", sessionID, { tool_name: tool, tool_input: args, tool_response: response });
      if (waiting.has(callID)) result.output += `\n\n${waiting.get(callID)}`;
      waiting.delete(callID);
    },
  };
};
