// Other clones

interface RemoteSession {
  lineage: string;
  id: string;
  aliases: string[];
  /** Names it in an assignment. */
  address: string;
  label: string;
  clone: string;
  role: string;
  branch: string;
  live: boolean;
  heardAt: string;
}

interface Assignment {
  /** Where its Executor is, and where its last event was made, unless that is here. */
  clone?: string;
  movedIn?: string;
  /** The events of this clone that another's came before. */
  lost?: string[];
}

interface Sync {
  team: "on" | "off" | null;
  clone?: string;
}
