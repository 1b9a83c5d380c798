// What the page reads of schemas/openapi.json and the schemas to which that refers.

export type Activity = "idle" | "running" | "waiting";
export type Usage = { input: number; cached: number; output: number };
export type Cost = Usage & { model_requests: number; substitutions: number };
export type Markup = [tag: string, attributes: Record<string, string | number>, ...(string | Markup)[]];

export type HostInfo = {
  version: string;
  workspace: string;
  model: string;
  providers: { name: string; key_variable: string; ready: boolean }[];
};
export type PluginInfo = { id: string; summary: string; mounted: boolean; disabled: boolean };
export type ToolInfo = { name: string; description: string; headline: string; effect: string; parameters: object };

export type SessionInfo = { id: string; workspace: string; title: string; updated: string; activity?: Activity };
export type ToolCall = { id: string; name: string; arguments: string };
export type Assistant = {
  type: "assistant";
  text: string;
  reasoning?: string;
  calls: ToolCall[];
  usage: Usage;
  origin?: string;
  mark?: string;
};
export type ToolResult = {
  type: "tool_result";
  call_id: string;
  text: string;
  diff?: string;
  fate: "ran" | "denied" | "interrupted";
  receipt: { return_code?: number; signal?: number; timed_out?: boolean; error?: string };
};
export type PendingApproval = { id: string; call_id: string; tool: string; arguments: string; why: string; grant: string };
export type SessionState = {
  type: "state";
  activity: Activity;
  notices: string[];
  approval?: PendingApproval;
  result?: { error?: string };
  context?: { tokens: number; window: number };
};
export type SessionEvent =
  | Assistant
  | ToolResult
  | SessionState
  | { type: "prefix"; model?: string }
  | { type: "user"; text: string }
  | { type: "text_delta" | "reasoning_delta"; text: string }
  | { type: "note"; call_id: string; text: string }
  | { type: "aside"; purpose: string; usage: Usage }
  | { type: "compaction" | "resumption" | "draft_dropped" | "deleted" };

export type Artifact = { name: string; bytes: number; sha256: string };
export type Subtask = {
  index: number;
  title: string;
  instruction: string;
  artifacts: string[];
  depends_on: number[];
  status: string;
  session: string;
  step: string;
  result: string;
  error: string;
  labels: string[];
  files: Artifact[];
  usage: Cost;
};
export type Verdict = { passed: boolean; score: number; feedback: string; zero_model: boolean };
export type Round = { round: number; subtasks: Subtask[]; verdict?: Verdict };
export type TaskSummary = { id: string; goal: string; status: string; created: string };
export type TaskInfo = TaskSummary & {
  out: string;
  events: number;
  role?: string;
  rounds: Round[];
  usage: Record<string, Cost>;
  report: string;
  delivered: { name: string; path: string }[];
  error: string;
};

export type Detector = {
  name: string;
  tier: "built-in" | "promoted" | "candidate";
  description?: string;
  trigger?: string;
  source?: string;
  tests?: { prompt: string; value: string | null }[];
  hits?: number;
  set_aside?: string;
};
export type Fact = { id: number; text: string; workspace: string; created: string };

/** One of the workbench's sections. */
export interface View {
  /** What stands beside the navigation. */
  element: HTMLElement;
  /** Shows the item with this id, or the section's start if it is empty. */
  enter(id: string): void;
  leave?(): void;
  /** Fetches what no stream brings. It is called on entering, and then every few seconds. */
  refresh(): Promise<void>;
  /** Gives what stands under the navigation. */
  list?(): Node[];
  draw(): void;
}
