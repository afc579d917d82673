/** A fallback has no connections of its own. It belongs to the task that it stands in for. */

import type { Task } from "./document";
import type { Topology } from "./topology";

/** Each fallback's task, by the fallback's id. */
export function fallbackOwners(tasks: readonly Task[]) {
  const owners = new Map<string, Task>();
  for (const task of tasks) if (task.fallback) owners.set(task.fallback, task);
  return owners;
}

/** The task, then each task that it stands in for. */
export function fallbackChain(owners: ReadonlyMap<string, Task>, task: Task): Task[] {
  const chain = new Set([task]);
  for (const link of chain) chain.add(owners.get(link.id) ?? link);
  return [...chain];
}

/** The order for layout and the plan, in which each fallback comes after its task. */
export function withFallbacks(topology: Topology, tasks: readonly Task[]): Topology {
  const owners = fallbackOwners(tasks);
  if (!owners.size) return topology;
  const spares = new Map(Array.from(owners, ([spare, owner]) => [owner.id, spare]));
  const [parents, children] = [[...topology.parents], [...topology.children]];
  const heads = [...spares.keys()].flatMap((id) => (owners.has(id) ? [] : (topology.numbers.get(id) ?? [])));
  // Walking down from the heads passes over a draft's loops of fallbacks, which have none.
  for (const owner of heads) {
    const spare = topology.numbers.get(spares.get(topology.ids[owner] ?? "") ?? "");
    if (spare === undefined || parents[spare]?.length || children[spare]?.length) continue;
    parents[spare] = [owner];
    children[owner] = [...(children[owner] ?? []), spare];
    heads.push(spare);
  }
  return { ...topology, parents, children };
}
