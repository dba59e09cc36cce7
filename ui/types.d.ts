// The shapes that the scripts share. Those of the server follow docs/http-api.md.

// Drawing

type Child = VNode | string | number | boolean | null | undefined | Child[];
type Tone = "plain" | "accent" | "good" | "warn" | "bad";

/** An event of a form's field. */
type FieldEvent = Event & { target: HTMLInputElement };

/** An element's attributes and handlers. A handler that is listed here needs no annotation where it is written. */
interface Props {
  /** Tells an element from its siblings across redraws. */
  key?: string | number;
  style?: Record<string, string>;
  /** Runs once, when the element is in the document. */
  created?: (element: any) => unknown;
  oninput?: (event: FieldEvent) => unknown;
  onkeydown?: (event: KeyboardEvent) => unknown;
  onpointerdown?: (event: PointerEvent & { target: Element }) => unknown;
  onpointermove?: ((event: PointerEvent & { target: Element }) => unknown) | null;
  [attribute: string]: any;
}

interface VNode {
  selector: string;
  props: Props;
  children: VNode[];
  text?: string;
  node?: Element | Text;
}

/** A select's choice: its value, and its wording. */
type SelectOption = [value: string, text: string];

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

/** One side of a difference. A long value comes as a preview. */
interface Value {
  present: boolean;
  value?: unknown;
  preview?: string;
  truncated?: boolean;
  /** The title of the parent that the value names. */
  title?: string;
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

// Changes

interface Change {
  name: string;
  workflow: string | null;
  phase: string | null;
  status: string;
  branch: string | null;
  home: string | null;
  runId: string | null;
  stateVersion: number;
  /** Identifies what a confirmation would cover. */
  digest?: string;
  progress: { total: number; completed: number };
  nextAction: { kind: string; reason: string; argv?: string[]; askUser?: boolean };
}

interface ChangeDetails {
  summary: Change;
  configuration: Record<string, unknown>;
  tasks: Task[];
  guard: Guard | null;
  evidence: Evidence;
  documents: { name: string; path: string; html: string; problem?: string }[];
  specs: { path: string; diff: DiffLine[] }[];
  specIssues: Issue[];
  timeline: JournalRecord[];
}

/** A checkbox of tasks.md. */
interface Task { id: string | null; text: string; completed: boolean }
interface Guard { passed: number; total: number; issues: Issue[] }
interface Issue { message: string; warning?: boolean; hint?: string; remediation?: string }
interface Evidence { verdicts: Record<string, EvidenceVerdict> | null; records: CheckRecord[] }
interface EvidenceVerdict { status: string; reason: string; changed?: string[] }
interface DiffLine { op: string; text: string; before?: number; after?: number }

interface CheckRecord {
  sequence: number;
  scope: string;
  argv: string[];
  timestamp: string;
  durationMs: number;
  exitCode: number | null;
  logRef: string | null;
  reusedFrom?: number;
}

// The review of a change

interface Review {
  change: ChangeDetails;
  goal: string;
  proof: Proof | null;
  notes: Note[];
  files: AlteredFile[] | null;
  blended: string[];
}

interface Proof {
  level: string;
  tests: { passed: number; failed: number; skipped: number };
  lost: ProofTest[] | null;
  known: ProofTest[] | null;
  proving: ProofTest[] | null;
  unsure: string[] | null;
  scenarios: Scenario[] | null;
  waiver?: string;
}

interface ProofTest { suite: string; test: string; how: string; reason?: string | null }
interface Scenario { requirement: string; scenario: string; tests: string[]; status: string }
interface Note { id: string; kind: string; text: string }
interface AlteredFile { path: string; status: string; digest: string }
interface FileDiff { diff: DiffLine[]; omitted?: string; generated?: boolean }

// The map

/** A node of one map. The view is "main" or "session:ID". */
interface Target { view: string; nodeId: string }
interface Flow { id?: string; from: string; to: string; label?: string }
interface Outline { version: string; flows: Flow[] | null; nodes: OutlineNode[]; partial?: boolean; gone?: string[] }

interface OutlineNode {
  id: string;
  parentId: string;
  position: number;
  title: string;
  kind: string;
  state: string;
  proposal: string;
  openBugs?: number;
  openTodos?: number;
}

interface MapNode {
  id: string;
  title: string;
  purpose?: string;
  kind?: string;
  state?: string;
  proposal?: string;
  [field: string]: any;
}

interface NodeDetails {
  version: string;
  parentId: string;
  node: MapNode;
  inherited: { id: string; title: string; memories: Item[] }[];
  also: { id: string; title: string; list: string; item: Item }[];
}

/** A memory, idea, bug, TODO or lesson. It may carry any other field, which an edit must keep. */
interface Item { id?: string; text?: string; title?: string; status?: string; [field: string]: any }
interface WorkItem { nodeId: string; nodeTitle: string; kind: string; item: Item }
interface SearchHit { nodeId: string; title: string; in: string; text: string }
interface Operation { type: string; [field: string]: unknown }

interface ImportPreview {
  baseVersion: string;
  backup: string;
  unsupported: unknown[] | null;
  differences: ImportDifference[];
}

interface LostNode { id: string; title: string; lists: Record<string, unknown[]> }

interface ImportDifference {
  id: string;
  title: string;
  type: string;
  field?: string;
  before: Value;
  after: Value;
  operation: Operation;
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
