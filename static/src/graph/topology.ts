import type { Task } from "./document";

type Linked = Pick<Task, "id" | "depends_on">;

/** Who feeds whom. Tasks are numbered by their place in the document. */
export interface Topology {
  ids: string[];
  numbers: Map<string, number>;
  parents: number[][];
  children: number[][];
}

export function buildTopology(tasks: readonly Linked[]): Topology {
  const ids = tasks.map((task) => task.id);
  const numbers = new Map<string, number>();
  for (let number = 0; number < ids.length; number++) numbers.set(ids[number] as string, number);
  const children = tasks.map((): number[] => []);
  const parents = tasks.map((task, child) => {
    const found: number[] = [];
    for (const id of task.depends_on ?? []) {
      const parent = numbers.get(id);
      if (parent === undefined || children[parent]?.at(-1) === child) continue;
      found.push(parent);
      children[parent]?.push(child);
    }
    return found;
  });
  return { ids, numbers, parents, children };
}

let latest = { tasks: [] as readonly Linked[], topology: buildTopology([]) };

/** The same object for as long as no task or connection comes or goes, so that typing redraws nothing. */
export function topologyOf(tasks: readonly Linked[]): Topology {
  if (tasks === latest.tasks) return latest.topology;
  const unchanged =
    tasks.length === latest.tasks.length &&
    tasks.every(
      (task, n) => task.id === latest.tasks[n]?.id && task.depends_on === latest.tasks[n]?.depends_on,
    );
  latest = { tasks, topology: unchanged ? latest.topology : buildTopology(tasks) };
  return latest.topology;
}

function reach({ ids, numbers }: Topology, links: number[][], id: string): Set<string> {
  const reached = new Set(links[numbers.get(id) ?? -1]);
  for (const number of reached) for (const next of links[number] ?? []) reached.add(next);
  return new Set(Array.from(reached, (number) => ids[number] as string));
}

export const ancestorsOf = (topology: Topology, id: string) => reach(topology, topology.parents, id);
export const descendantsOf = (topology: Topology, id: string) => reach(topology, topology.children, id);

/** Kahn's layers: each task comes one layer after its latest parent. */
export function layersOf({ parents, children }: Topology): number[][] {
  const waiting = parents.map((list) => list.length);
  const layers: number[][] = [];
  let layer = waiting.flatMap((count, number) => (count ? [] : [number]));
  while (layer.length) {
    layers.push(layer);
    const freed: number[] = [];
    for (const child of layer.flatMap((number) => children[number] ?? [])) {
      waiting[child] = (waiting[child] as number) - 1;
      if (!waiting[child]) freed.push(child);
    }
    layer = freed.sort((a, b) => a - b);
  }
  return layers;
}
