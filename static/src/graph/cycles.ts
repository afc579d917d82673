import type { Connection } from "./document";
import type { Topology } from "./topology";

const WHITE = 0;
const GREY = 1;
const BLACK = 2;

/**
 * The first cycle met by a depth-first search from each task in turn, up through its parents. The path
 * follows the data, and starts and ends at the member that comes first in the document, as the server's does.
 */
export function findCycle({ ids, parents }: Topology): string[] | null {
  const colours = new Uint8Array(ids.length);
  const parentsTried = new Uint32Array(ids.length);
  // The grey tasks, in order. An explicit stack, because a long chain would overflow the real one.
  const path: number[] = [];
  for (let root = 0; root < ids.length; root++) {
    if (colours[root] === WHITE) path.push(root);
    while (path.length) {
      const task = path[path.length - 1] as number;
      const tried = parentsTried[task] as number;
      const parent = parents[task]?.[tried];
      parentsTried[task] = tried + 1;
      colours[task] = GREY;
      if (parent === undefined) {
        colours[task] = BLACK;
        path.pop();
      } else if (colours[parent] === WHITE) {
        path.push(parent);
      } else if (colours[parent] === GREY) {
        const members = path.slice(path.indexOf(parent)).reverse();
        const first = members.indexOf(members.reduce((a, b) => Math.min(a, b)));
        return [...members.slice(first), ...members.slice(0, first + 1)].map(
          (number) => ids[number] as string,
        );
      }
    }
  }
  return null;
}

/** The cycle that one more connection would close. Cheap enough to ask in the middle of a drag. */
export function cycleClosedBy(topology: Topology, { source, target }: Connection): string[] | null {
  const [from, to] = [topology.numbers.get(source), topology.numbers.get(target)];
  if (from === undefined || to === undefined) return null;
  const parents = [...topology.parents];
  parents[to] = [...(parents[to] ?? []), from];
  return findCycle({ ...topology, parents });
}

export const describeCycle = (cycle: readonly string[]) => cycle.join(" → ");
