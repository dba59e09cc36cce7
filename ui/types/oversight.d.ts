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
  sync: Sync | null;
}

interface Sync {
  configured: boolean;
  remote?: string;
  confirmed?: boolean;
  syncedAt?: string;
  error?: unknown;
  conflicts?: SyncConflict[];
  /** Identifies the conflicts. */
  digest?: string;
}

interface JournalRecord {
  seq: number;
  at: string;
  kind: string;
  actor: string;
  session: string | null;
  change: string | null;
  summary: string;
}

// What waits for a person

interface Needs {
  proposals: Proposal[];
  archives: Change[];
  reviews: Assignment[];
  publications: Publication[];
  conflicts: Conflict[];
}

interface Proposal {
  view: string;
  label?: string;
  version: string;
  id: string;
  title: string;
  purpose: string;
  parentId: string;
  parentTitle: string;
  owns: string[];
  evidence: ProposalEvidence | null;
}

interface ProposalEvidence { basis: string; reason: string; files: string[] }
interface Publication { view: string; label?: string; status: string; summaries?: string[]; unmerged?: string[] }
interface SyncConflict { nodeId: string; title: string; field: string; local: Value; remote: Value }

interface Conflict {
  view: string;
  label?: string;
  nodeId: string;
  title: string;
  field: string;
  session: Value;
  main: Value;
  /** Identifies all the conflicts of its node. */
  digest: string;
}

// Sessions

interface Session {
  id: string;
  view: string;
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
}

interface SessionDetails extends Session {
  signals: Signal[];
  diff: NodeDifference[];
  conflicts: Conflict[];
  publication: Publication | null;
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
