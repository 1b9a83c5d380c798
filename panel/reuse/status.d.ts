// What the page reads of schemas/harnessmm-panel.json.

export type Counts = Record<string, number>;
export type Guard = { not?: Guard[] } & Record<string, unknown>;

export interface Action {
  id: string;
  after: string;
  tool: string;
  summary: string;
  guard: Guard;
  state: "waiting" | "running" | "certified" | "uncertified" | "blocked" | "skipped";
  reason?: string;
}

export interface Bank {
  id: string;
  session: string;
  at: string;
  step: number;
  state: "open" | "completed" | "stopped" | "invalid" | "rejected";
  root: { tool: string; summary: string };
  actions: Action[];
  path: string[];
  stop?: { reason: string; after: string; detail: string };
}

export interface Certificate {
  at: string;
  session: string;
  bank: string;
  bank_sha256: string;
  candidate_id: string;
  call_id: string;
  exact_native_tool: string;
  exact_arguments: Record<string, unknown>;
  guard: Guard;
  guard_receipt_sha256: string;
  native_receipt_sha256: string;
  is_error: boolean;
  steps_before: number;
  steps_after: number;
  reported_by: "host" | "client";
  abridged: boolean;
}

export interface ReuseEvent {
  id: number;
  at: string;
  kind: string;
  session: string;
  step: number;
  reason?: string;
  origin?: string;
  summary: string;
}

export interface TrendPoint {
  step: number;
  substitutions: number;
}

export interface Status {
  schema: string;
  generatedAt: string;
  scope: { session: string | null };
  provenance: { plugin: string; version: string; store: string; fields: Record<string, string> };
  status: {
    enabled: boolean;
    policy: Record<string, string | number | boolean>;
    sessions: number;
    pendingActions: number;
    counters: Counts;
    routines: { runs: number; certificates: number; uncertified: number };
  };
  diagnostics: { guardHitRate: number | null; rejection: Counts };
  banks: Bank[];
  certificates: Certificate[];
  distributions: { tools: Counts; guardFields: Counts };
  trend: TrendPoint[];
  events: ReuseEvent[];
  sessions: { id: string; title: string }[];
  audit: {
    enabled: boolean;
    file: string;
    lines: number;
    unwritten: number;
    chain: "empty" | "holds" | "broken";
    checkedLines: number;
    problem?: string;
  };
}
