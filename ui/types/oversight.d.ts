// The project, what waits for a person, and who is at work.

// The project

interface Overview {
  project: string;
  root: string;
  version: string;
  approval: string;
  guard: string;
  language: string | null;
  main: { branch: string; remote: string | null } | null;
  /** Why the journal blocks writes. */
  recovery: unknown;
  mainVersion: string;
  sync: Sync;
}

interface Sync {
  configured: boolean;
  remote: string | null;
  confirmed: boolean;
  syncedAt: string | null;
  error: string | null;
  errorCode: string | null;
  conflicts: SyncConflict[];
  /** These count nodes: those of the last sync, and those that have been edited since. */
  pulled: number;
  pushed: number;
  unpushed: number;
}

interface JournalRecord {
  seq: number;
  at: string;
  kind: string;
  actor: string;
  sessionId: string | null;
  /** The Session's label. A change's timeline has none. */
  session?: string | null;
  change: string | null;
  summary: string;
}

// What waits for a person

interface Card {
  kind: string;
  key: string;
  view: string;
  /** Identifies what it shows. */
  digest: string;
  dismissed: boolean;
  /** Its shape goes by its kind. */
  subject: any;
}

/** How a card's subject is drawn. */
interface CardFace { heading: Child; body: Child; buttons: Child }

interface StuckChange extends Change {
  failures?: number;
  /** The branch that its worktree is on. */
  found?: string;
  branchIsGone?: boolean;
  answers: string[];
}

interface Proposal {
  view: string;
  label?: string;
  digest: string;
  id: string;
  title: string;
  purpose: string;
  parentId: string;
  parentTitle: string;
  owns: string[];
  evidence: ProposalEvidence | null;
}

interface ProposalEvidence { basis: string; reason: string; files: string[] }
interface SyncConflict { nodeId: string; title: string; field: string; local: Value; remote: Value }

interface Publication {
  view: string;
  label?: string;
  status: string;
  summaries?: string[];
  unmerged?: string[];
  diff?: NodeDifference[];
}

interface Conflict {
  view: string;
  label?: string;
  nodeId: string;
  title: string;
  field: string;
  session: Value;
  main: Value;
}

// Sessions

interface Session {
  id: string;
  view: string;
  /** What a person or its host called it, or else its work. */
  name: string;
  /** Its name with its branch. */
  label: string;
  /** What people call its host, or "". */
  host: string;
  role: string;
  branch: string | null;
  worktree: string;
  live: boolean;
  seenAt: string;
  /** "all", or the IDs of the nodes that it may edit. */
  grant: string | string[];
  pendingSignals: number;
  inboxPending: number | boolean;
  aliases: string[];
  plan: SessionPlan | null;
  change: SessionChange | null;
  assignment: Assignment | null;
}

interface SessionChange {
  runId: string;
  name: string;
  phase: string;
  completed: number;
  total: number;
  task: string | null;
}


interface SessionDetails extends Session {
  signals: Signal[];
  diff: NodeDifference[];
}

interface SessionPlan { summary: string; paths: string[]; actual_paths: string[]; started_at: string }
interface Signal { id: string; preview: string; status: string; kind?: string; created_at: string }

interface NodeDifference {
  id: string;
  title: string;
  type: string;
  fields: Record<string, { before: Value; after: Value }> | null;
}

// Assignments. Their routes and JSON keys say "task".

/** A bug or TODO that was handed to a Session. */
interface Assignment {
  taskId: string;
  sessionId: string;
  label: string;
  nodeId: string;
  itemId: string;
  kind: string;
  title: string;
  mode: string;
  stage: string;
  resultVersion: number;
  digest: string;
  outcome: string | null;
  summary: string | null;
  tester: string | null;
  delivery: string;
  brief?: string;
  feedback?: string;
  plan: AssignmentPlan | null;
  handoff: Handoff | null;
  verdict: TesterVerdict | null;
  updatedAt: string;
  controls: string[];
}

interface AssignmentPlan { paths: string[]; steps: unknown[] }
interface Handoff { ciTodo: { items: TestItem[] }; commit: string }
interface TesterVerdict { verdict: string; summary?: string; checks: TestItem[] | null }
interface TestItem { id: string; description?: string; status?: string; evidence?: string }
interface Feedback { taskId: string; sessionId: string; itemId: string; reason: string; at: string }

interface Change { check?: Check }
interface Check {
  argv: string[];
  timestamp: string;
  exitCode: number | null;
  outcome: "running" | "passed" | "failed" | "interrupted";
  failures?: FailedTest[];
}
interface FailedTest { suite: string; test: string }
