import { isRecord, type Task } from "../../graph/document";
import type { Status } from "../../ui/StatusBadge";
import type { Part } from "../run";

export interface Assignment {
  member: string;
  instructions: string;
  depends_on: string[];
  handoffs: number;
}

export const assignmentOf = (part: Part) => part.details as unknown as Assignment;

/** An outcome that an assignment's status alone would misname. */
export function outcomeOf({ kind, status, data }: Part): { status: Status; label: string } | undefined {
  if (kind !== "assignment") return undefined;
  if (status === "skipped") return { status, label: "Refused" };
  return status === "completed" && isRecord(data) && data.escalated
    ? { status: "paused", label: "Escalated" }
    : undefined;
}

/** Who worked from whose word: a plan leads to its assignments, and the last of those lead to the next plan. */
export function delegationOf(parts: Part[]): Task[] {
  const nodes: Task[] = [];
  let [leader, open]: [string, string[]] = ["", []];
  for (const part of parts) {
    if (part.kind === "plan" || part.kind === "answer") {
      const round = nodes.filter(({ id }) => open.includes(id));
      const ends = open.filter((key) => !round.some(({ depends_on }) => depends_on?.includes(key)));
      nodes.push({ id: part.key, depends_on: ends });
      [leader, open] = [part.key, [part.key]];
    } else if (part.kind === "assignment" || part.kind === "question") {
      const wanted = assignmentOf(part).depends_on ?? [];
      const parents = parts
        .filter((other) => other.kind === "assignment" && other.details.round === part.details.round)
        .filter(({ title }) => title !== part.title && wanted.includes(title))
        .map(({ key }) => key);
      nodes.push({ id: part.key, depends_on: parents.length ? parents : [leader] });
      open.push(part.key);
    }
  }
  return nodes;
}
