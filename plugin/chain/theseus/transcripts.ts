import type { ToolCall } from "../../protocol/tool-calls";
import type { List, State, Table } from "../ledger/state";

/** Each run's tool calls, by the run's index. A call's id is its place among them. */
export class Transcripts {
  private readonly lists: Table<number, List<ToolCall>>;

  constructor(private readonly state: State) {
    this.lists = state.table();
  }

  slice(runIndex: number, start: number = 0, end: number = Infinity): ToolCall[] {
    const list = this.lists.get(runIndex);
    return list?.slice(start, Math.min(end, list.length)) ?? [];
  }

  /** Copies, through which a test cannot change the chain. */
  copy(runIndex: number, start?: number, end?: number): ToolCall[] {
    return this.slice(runIndex, start, end).map((call) => structuredClone(call));
  }

  at(runIndex: number, id: number): ToolCall {
    return this.listOf(runIndex).at(id) as ToolCall;
  }

  /** Returns the call's id. */
  add(runIndex: number, call: ToolCall): number {
    if (!this.lists.has(runIndex)) this.lists.set(runIndex, this.state.list());
    const list = this.listOf(runIndex);
    list.push(call);
    return list.length - 1;
  }

  update(runIndex: number, id: number, changes: Partial<ToolCall>): void {
    this.listOf(runIndex).set(id, { ...this.at(runIndex, id), ...changes });
  }

  private listOf(runIndex: number): List<ToolCall> {
    return this.lists.get(runIndex) as List<ToolCall>;
  }
}
