import type { Document, Task, TaskOf, TaskType } from "../../graph/document";
import { formatNumber } from "../../ui/format";
import type { Part, PartName, TaskDetail } from "../run";

/** What a task, or a part of one, is made of. Loops wrap a type: a map holds repeats, which hold votes. */
export type Form = TaskType | "map" | "repeat" | "votes";

export interface Place {
  form: Form;
  definition: Task;
  /** The graph that holds the definition, which inside a subgraph is not the run's. */
  graph: Document;
}

/** Which of a map's items are listed. */
export interface Paging {
  offset: number;
  status: string;
}

export interface ViewProps<Type extends TaskType = TaskType> {
  work: TaskDetail;
  definition: TaskOf<Type>;
  graph: Document;
  paging: Paging;
  onPage: (paging: Paging) => void;
}

export function subgraphOf(graph: Document, task: Task) {
  return graph.subgraphs?.find(({ document }) => task.type === "SUBGRAPH" && document.name === task.graph);
}

function formOf(task: Task, inside?: Part["kind"]): Form {
  if (inside && !["task", "item", "pass"].includes(inside)) return "SINGLE";
  if (task.for_each?.trim() && inside !== "item" && inside !== "pass") return "map";
  if (task.repeat && inside !== "pass") return "repeat";
  return "votes" in task && (task.votes ?? 1) > 1 ? "votes" : (task.type ?? "SINGLE");
}

export function locate(document: Document, task: Task, trail: PartName[]): Place {
  let [graph, definition] = [document, task];
  for (const { details } of trail.filter(({ kind }) => kind === "task")) {
    graph = subgraphOf(graph, definition)?.document ?? graph;
    // A task that a planner added is in no document, and has no keys that change its form.
    definition = graph.tasks.find(({ id }) => id === details.id) ?? (details as Task);
  }
  return { form: formOf(definition, trail.at(-1)?.kind), definition, graph };
}

export function nameOf({ kind, title, details: { round, index, member } }: PartName) {
  const names: Partial<Record<Part["kind"], string>> = {
    speech: `${title}, round ${round}`,
    ruling: `Ruling on round ${round}`,
    plan: `Plan for round ${round}`,
    assignment: `${title}, by ${member}`,
    question: `Question in round ${round}`,
    answer: "Final answer",
    item: `Item ${formatNumber(Number(index) + 1)}`,
  };
  return names[kind] ?? title;
}

/** The parts that belong to a round, in rounds. */
export function roundsOf(parts: Part[]) {
  const rounds: Part[][] = [];
  for (const part of parts.filter(({ details }) => details.round)) {
    const place = Number(part.details.round) - 1;
    rounds[place] = [...(rounds[place] ?? []), part];
  }
  return rounds;
}
