import type { Connection } from "./document";
import type { Topology } from "./topology";

const WHITE = 0;
const GREY = 1;
const BLACK = 2;

/**
 * The first cycle that a depth-first search meets, or null. It follows the flow of data, and starts
 * and ends at its member that comes first in the document, as the server's does.
 */
export function findCycle({ ids, children }: Topology): string[] | null {
  const colours = new Uint8Array(ids.length);
  const childrenTried = new Uint32Array(ids.length);
  // The grey tasks, in order. An explicit stack, because a long chain would overflow the real one.
  const path: number[] = [];
  for (let root = 0; root < ids.length; root++) {
    if (colours[root] === WHITE) path.push(root);
    while (path.length) {
      const task = path[path.length - 1] as number;
      const tried = childrenTried[task] as number;
      const child = children[task]?.[tried];
      childrenTried[task] = tried + 1;
      colours[task] = GREY;
      if (child === undefined) {
        colours[task] = BLACK;
        path.pop();
      } else if (colours[child] === WHITE) {
        path.push(child);
      } else if (colours[child] === GREY) {
        const members = path.slice(path.indexOf(child));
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
  const children = [...topology.children];
  children[from] = [...(children[from] ?? []), to].sort((a, b) => a - b);
  return findCycle({ ...topology, children });
}

export const describeCycle = (cycle: readonly string[]) => cycle.join(" → ");
