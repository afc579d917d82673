/** The copies of other graphs that a document carries for its SUBGRAPH tasks. */

import { type Document, idMaker, same, type Task } from "./document";

export type Pin = NonNullable<Document["subgraphs"]>[number];

export const pinOf = ({ subgraphs }: Document, name: string | undefined) =>
  subgraphs?.find((pin) => pin.document.name === name);

export const graphsRunBy = (tasks: readonly Task[]) =>
  new Set(tasks.flatMap((task) => (task.type === "SUBGRAPH" && task.graph ? [task.graph] : [])));

/** Drops the copies that no task runs. */
export function withoutIdlePins(document: Document): Document {
  if (!document.subgraphs?.length) return document;
  const needed = graphsRunBy(document.tasks);
  return { ...document, subgraphs: document.subgraphs.filter((pin) => needed.has(pin.document.name)) };
}

export function withPin(document: Document, pin: Pin): Document {
  const others = document.subgraphs?.filter((other) => other.document.name !== pin.document.name) ?? [];
  return withoutIdlePins({ ...document, subgraphs: [...others, pin] });
}

/** Adds the pins of `part`. A different copy of a graph that is pinned here gets a name of its own. */
export function joinPins(document: Document, part: Document): Pick<Document, "subgraphs" | "tasks"> {
  if (!part.subgraphs?.length) return { subgraphs: document.subgraphs, tasks: part.tasks };
  const subgraphs = [...(document.subgraphs ?? [])];
  const makeName = idMaker(subgraphs.map((pin) => ({ id: pin.document.name })));
  const names = new Map<string | undefined, string>();
  for (const pin of part.subgraphs) {
    const wanted = pin.document.name;
    const twin = subgraphs.find(
      ({ document: copy }) => copy.name.startsWith(wanted) && same({ ...copy, name: wanted }, pin.document),
    );
    const name = twin?.document.name ?? makeName(wanted);
    names.set(wanted, name);
    if (!twin) subgraphs.push({ ...pin, document: { ...pin.document, name } });
  }
  const follow = (task: Task) =>
    task.type === "SUBGRAPH" ? { ...task, graph: names.get(task.graph) ?? task.graph } : task;
  return { subgraphs, tasks: part.tasks.map(follow) };
}
