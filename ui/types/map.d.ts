// The map and its import.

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
interface SearchHit { nodeId: string; title: string; in: string; itemId?: string; text: string }
interface Operation { type: string; [field: string]: unknown }

interface ImportPreview {
  digest: string;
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

/** What is known of the files that a node owns. */
interface Why { rules: Note[]; notes: Note[]; changes: PastChange[]; omitted: { changes: number }; unknown: string[] }
interface PastChange { dir: string; name: string; date: string; summary: string; reason?: string; notes: Note[] }
