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
