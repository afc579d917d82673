import { Graph, layout } from "@dagrejs/dagre";
import type { Document, Point, Task } from "./document";
import { withFallbacks } from "./fallbacks";
import { boundsOf, boxesOf, CARD, GRID, ORIGIN, PITCH, shift, snap, taskBox } from "./geometry";
import { buildTopology, layersOf, type Topology } from "./topology";

/** Dagre's time grows steeply with the tasks plus the layers that connections cross. */
const DAGRE_LIMIT = 400;

/** Dagre keeps lanes free for long connections, which makes it the tidier of the two. */
function withLanes({ parents }: Topology, layers: number[][], depths: number[], heights: number[]): Point[] {
  const graph = new Graph().setGraph({
    rankdir: "LR",
    nodesep: PITCH.y - CARD.height,
    edgesep: GRID,
    ranksep: PITCH.x - CARD.width,
  });
  for (const number of parents.keys()) graph.setNode(`${number}`, { ...CARD, height: heights[number] });
  for (const [child, list] of parents.entries()) {
    for (const parent of list) {
      graph.setEdge(`${parent}`, `${child}`, {
        minlen: (depths[child] as number) - (depths[parent] as number),
      });
    }
  }
  layout(graph);
  const points = depths.map((depth, number) => ({
    x: depth * PITCH.x,
    y: graph.node(`${number}`).y as number,
  }));
  // Dagre tends to turn the document's order upside down.
  const [first = 0, second = 0] = layers.find((layer) => layer.length > 1) ?? [];
  const flip = (points[first]?.y ?? 0) > (points[second]?.y ?? 0) ? -1 : 1;
  return points.map(({ x, y }, number) => ({ x, y: y * flip - (heights[number] as number) / 2 }));
}

/** Centred columns, each sorted by where its tasks' parents are. */
function inColumns({ parents }: Topology, layers: number[][], heights: number[]): Point[] {
  const points: Point[] = [];
  for (const [depth, layer] of layers.entries()) {
    const pulled = layer.map((number) => {
      const above = parents[number] ?? [];
      return {
        number,
        pull: above.reduce((sum, parent) => sum + (points[parent]?.y ?? 0), 0) / (above.length || 1),
      };
    });
    const pitch = (number: number) => (heights[number] as number) + PITCH.y - CARD.height;
    let y = -layer.reduce((sum, number) => sum + pitch(number), 0) / 2;
    for (const { number } of pulled.sort((a, b) => a.pull - b.pull)) {
      points[number] = { x: depth * PITCH.x, y };
      y += pitch(number);
    }
  }
  return points;
}

/** Places the tasks from `corner` rightwards, one column for each layer of the plan. */
export function layOut(tasks: readonly Task[], corner = ORIGIN): Task[] {
  const topology = withFallbacks(buildTopology(tasks), tasks);
  const heights = tasks.map((task) => taskBox(task).height);
  const layers = layersOf(topology);
  const depths = tasks.map(() => 0);
  for (const [depth, layer] of layers.entries()) for (const number of layer) depths[number] = depth;
  let size = tasks.length;
  for (const [child, list] of topology.parents.entries()) {
    for (const parent of list) size += (depths[child] as number) - (depths[parent] as number);
  }
  const points =
    size <= DAGRE_LIMIT ? withLanes(topology, layers, depths, heights) : inColumns(topology, layers, heights);
  const top = points.reduce((least, point) => Math.min(least, point.y), Infinity);
  const offset = { x: corner.x, y: corner.y - top };
  return tasks.map((task, number) => ({ ...task, position: snap(shift(points[number] ?? ORIGIN, offset)) }));
}

/** Gives a place to each task that has none, clear of everything that has. */
export function placeMissing(document: Document): Document {
  const missing = document.tasks.filter((task) => !task.position);
  if (!missing.length) return document;
  const fixed = document.tasks.filter((task) => task.position);
  const taken = boxesOf({ tasks: fixed, notes: document.notes });
  const bounds = boundsOf(taken);
  const beside = { x: bounds.x + bounds.width + PITCH.x - CARD.width, y: boundsOf(fixed.map(taskBox)).y };
  const placed = layOut(missing, taken.length ? beside : ORIGIN).values();
  return {
    ...document,
    tasks: document.tasks.map((task) => (task.position ? task : (placed.next().value as Task))),
  };
}
