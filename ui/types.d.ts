// The shapes that the scripts share. Those of the server follow docs/http-api.md.

type Child = VNode | string | number | boolean | null | undefined | Child[];
type Props = Record<string, any>;
interface VNode { selector: string; props: Props; children: VNode[]; text?: string; node?: Element | Text }
type Tone = "plain" | "accent" | "good" | "warn" | "bad";

interface Overview {
  project: string; root: string; version: string; approval: string; guard: string; language: string | null;
  main: { branch: string; remote: string | null } | null; recovery: unknown; mainVersion: string; sync: Sync | null;
}
interface Sync {
  configured: boolean; remote?: string; confirmed?: boolean; syncedAt?: string; error?: unknown;
  conflicts?: { nodeId: string; title: string; field: string; local: Value; remote: Value }[];
}
interface Value { present: boolean; value?: unknown; preview?: string; truncated?: boolean }
interface Issue { code?: string; message: string; warning?: boolean; hint?: string; remediation?: string; path?: string; line?: number }
interface JournalRecord { seq: number; at: string; kind: string; actor: string; session: string | null; change: string | null; summary: string }

interface Evidence { basis: string; reason: string; files: string[] }
interface Proposal {
  view: string; label?: string; version: string; id: string; title: string; purpose: string;
  parentId: string; parentTitle: string; owns: string[]; evidence: Evidence | null;
}
interface Conflict { view: string; label?: string; nodeId: string; title: string; field: string; session: Value; main: Value }
interface Publication { view: string; label?: string; status: string; summaries?: string[]; unmerged?: string[] }
interface Needs { proposals: Proposal[]; archives: Change[]; reviews: Task[]; publications: Publication[]; conflicts: Conflict[] }

interface Change {
  name: string; workflow: string | null; phase: string | null; status: string; branch: string | null; home: string | null; runId: string | null;
  progress: { total: number; completed: number };
  nextAction: { kind: string; reason: string; argv?: string[]; askUser?: boolean };
}
interface CheckRecord { sequence: number; scope: string; argv: string[]; timestamp: string; durationMs: number; exitCode: number | null; logRef: string | null; reusedFrom?: number }
interface ChangeDetail {
  summary: Change; configuration: Record<string, unknown>; stateVersion: number;
  tasks: { id: string | null; text: string; completed: boolean }[];
  guard: { passed: number; total: number; issues: Issue[] } | null;
  evidence: { verdicts: Record<string, { status: string; reason: string; changed?: string[] }> | null; records: CheckRecord[] };
  documents: { name: string; path: string; html: string }[];
  specs: { path: string; diff: { op: string; text: string }[] }[]; specIssues: Issue[]; timeline: JournalRecord[];
}

interface Flow { id?: string; from: string; to: string; label?: string }
interface OutlineNode { id: string; parentId: string; position: number; title: string; kind: string; state: string; proposal: string; openBugs?: number; openTodos?: number }
interface Outline { version: string; flows: Flow[] | null; nodes: OutlineNode[]; partial?: boolean; gone?: string[] }
/** A memory, idea, bug, TODO or lesson. It may carry any other field, which an edit must keep. */
interface Item { id?: string; text?: string; title?: string; status?: string; [field: string]: any }
interface MapNode { id: string; title: string; purpose?: string; kind?: string; state?: string; proposal?: string; [field: string]: any }
interface NodeDetail {
  version: string; parentId: string; node: MapNode;
  inherited: { id: string; title: string; memories: Item[] }[]; also: { id: string; title: string; list: string; item: Item }[];
}
interface Work { nodeId: string; nodeTitle: string; kind: string; item: Item }
interface Hit { nodeId: string; title: string; in: string; text: string }
interface Operation { type: string; [field: string]: unknown }
interface Preview {
  baseVersion: string; backup: string; unsupported: unknown[] | null;
  differences: { id: string; title: string; type: string; field?: string; before: Value; after: Value; operation: Operation }[];
}
/** A node of one map. */
interface Target { view: string; nodeId: string }

interface Session {
  id: string; view: string; label: string; platform: string; role: string; branch: string | null; worktree: string; live: boolean; seenAt: string;
  grant: string | string[]; pendingSignals: number; inboxPending: number | boolean; aliases: string[];
  plan: { summary: string; paths: string[]; actual_paths: string[]; started_at: string } | null;
}
interface SessionDetail extends Session {
  signals: { id: string; preview: string; status: string; kind?: string; created_at: string }[];
  diff: { id: string; title: string; type: string; fields: Record<string, { before: Value; after: Value }> | null }[];
  conflicts: Conflict[]; publication: Publication | null;
}
interface Check { id: string; description?: string; status?: string; evidence?: string }
interface Task {
  taskId: string; sessionId: string; label: string; nodeId: string; itemId: string; kind: string; title: string; mode: string; stage: string;
  resultVersion: number; outcome: string | null; summary: string | null; tester: string | null; delivery: string; brief?: string; feedback?: string;
  plan: { paths: string[]; steps: unknown[] } | null; handoff: { ciTodo: { items: Check[] }; commit: string } | null;
  verdict: { verdict: string; summary?: string; checks: Check[] | null } | null;
  updatedAt: string; controls: string[];
}
interface Feedback { taskId: string; itemId: string; reason: string; at: string }
