// Changes and their review.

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
  /** The one that is running, or else a failure that stands, or else the last. */
  check?: Check;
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
  /** The Journal has older records. */
  timelineCut: boolean;
}

/** A checkbox of tasks.md. */
interface Task { id: string | null; text: string; completed: boolean }
interface Guard { passed: number; total: number; issues: Issue[] }
interface Issue { code: string; message: string; warning?: boolean; path?: string; line?: number }
interface Evidence { verdicts: Record<string, EvidenceVerdict> | null }
interface EvidenceVerdict { reason: string; cause?: string; about?: string[]; changed?: string[] }
interface DiffLine { op: string; text: string; before?: number; after?: number }

interface Check {
  sequence: number;
  scope: string;
  argv: string[];
  timestamp: string;
  durationMs: number;
  exitCode: number | null;
  logRef: string | null;
  reusedFrom?: number;
  outcome: "running" | "passed" | "failed" | "interrupted";
  failures?: FailedTest[];
  failureCount?: number;
}

interface FailedTest { suite: string; test: string; place: string; output: string }

// The review of a change

interface Review {
  change: ChangeDetails;
  goal: string;
  proof: Proof | null;
  notes: Note[];
  files: AlteredFile[] | null;
  blended: string[];
  sinceReview: { since: string; files: AlteredFile[] } | null;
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
interface AlteredFile { path: string; status: string; digest: string; from?: string; kind?: string }
interface FileDiff { diff: DiffLine[]; omitted?: string; generated?: boolean; unseen?: string[] }

/** A remark that has not been sent yet. Its place has the line and the file as they were when it was written. */
interface Remark { id: string; text: string; place?: RemarkPlace }
interface RemarkPlace { path: string; digest: string; line: DiffLine }
