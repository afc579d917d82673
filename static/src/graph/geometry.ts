import type { Document, Note, Point, Task } from "./document";

export interface Box extends Point {
  width: number;
  height: number;
}

export const GRID = 20;
/** Cards have one size, so that nothing has to be measured before it is placed, culled or connected. */
export const CARD = { width: 220, height: 80 };
export const PITCH = { x: 300, y: 120 };
export const NOTE = { width: 220, height: 140 };
export const ORIGIN: Point = { x: 0, y: 0 };

export const snap = ({ x, y }: Point): Point => ({
  x: Math.round(x / GRID) * GRID || 0,
  y: Math.round(y / GRID) * GRID || 0,
});
export const shift = (point: Point, by: Point): Point => ({ x: point.x + by.x, y: point.y + by.y });
export const centreOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
export const cardAround = ({ x, y }: Point): Point => ({ x: x - CARD.width / 2, y: y - CARD.height / 2 });

export const taskBox = ({ position }: Pick<Task, "position">): Box => ({
  x: position?.x ?? 0,
  y: position?.y ?? 0,
  width: CARD.width,
  height: CARD.height,
});
export const noteBox = ({ position, width = NOTE.width, height = NOTE.height }: Note): Box => ({
  ...position,
  width,
  height,
});
export const boxesOf = ({ tasks, notes = [] }: Pick<Document, "tasks" | "notes">) => [
  ...tasks.map(taskBox),
  ...notes.map(noteBox),
];

export const inPort = (position: Point) => shift(position, { x: 0, y: CARD.height / 2 });
export const outPort = (position: Point) => shift(position, { x: CARD.width, y: CARD.height / 2 });

export const overlap = (a: Box, b: Box, margin = 0) =>
  a.x - margin < b.x + b.width &&
  b.x - margin < a.x + a.width &&
  a.y - margin < b.y + b.height &&
  b.y - margin < a.y + a.height;

export const contains = (outer: Box, inner: Box) =>
  inner.x >= outer.x &&
  inner.y >= outer.y &&
  inner.x + inner.width <= outer.x + outer.width &&
  inner.y + inner.height <= outer.y + outer.height;

export function boundsOf(boxes: readonly Box[]): Box {
  if (!boxes.length) return taskBox({});
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    left = Math.min(left, box.x);
    top = Math.min(top, box.y);
    right = Math.max(right, box.x + box.width);
    bottom = Math.max(bottom, box.y + box.height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Where `box` can stand without covering anything: where it is, or else straight below. */
export function freeSpot(box: Box, taken: readonly Box[]): Point {
  const spot = { ...box, ...snap(box) };
  for (const other of [...taken].sort((a, b) => a.y - b.y)) {
    if (overlap(spot, other, GRID / 2)) spot.y = other.y + other.height + PITCH.y - CARD.height;
  }
  return { x: spot.x, y: spot.y };
}

type Curve = [Point, Point, Point, Point];

/** A connection's Bézier curve. One that runs backwards swings out below its cards to stay visible. */
export function curveBetween(from: Point, to: Point): Curve {
  const run = to.x - from.x;
  const reach = run >= 0 ? Math.max(run / 2, 30) : 30 + Math.min(-run, 220);
  const sag = run < 0 && Math.abs(to.y - from.y) < CARD.height ? Math.min(-run, 130) : 0;
  return [from, { x: from.x + reach, y: from.y + sag }, { x: to.x - reach, y: to.y + sag }, to];
}

export const pathOf = ([a, b, c, d]: Curve) => `M${a.x},${a.y}C${b.x},${b.y} ${c.x},${c.y} ${d.x},${d.y}`;

export function pointOn([a, b, c, d]: Curve, t: number): Point {
  const s = 1 - t;
  const along = (axis: "x" | "y") =>
    s ** 3 * a[axis] + 3 * s * s * t * b[axis] + 3 * s * t * t * c[axis] + t ** 3 * d[axis];
  return { x: along("x"), y: along("y") };
}

/** The connection that passes closest to `point`, if any passes within `radius`. */
export function connectionNear(
  tasks: readonly Task[],
  parents: number[][],
  point: Point,
  radius: number,
) {
  let nearest = null;
  let distance = radius;
  for (const [number, target] of tasks.entries()) {
    for (const parent of parents[number] ?? []) {
      const source = tasks[parent] as Task;
      const [from, to] = [outPort(taskBox(source)), inPort(taskBox(target))];
      const outside = point.x < from.x || point.x > to.x;
      if (outside || point.y < Math.min(from.y, to.y) - radius || point.y > Math.max(from.y, to.y) + radius)
        continue;
      const curve = curveBetween(from, to);
      const samples = Math.min(Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 10), 200);
      for (let sample = 0; sample <= samples; sample++) {
        const { x, y } = pointOn(curve, sample / samples);
        if (Math.hypot(x - point.x, y - point.y) < distance) {
          distance = Math.hypot(x - point.x, y - point.y);
          nearest = { source: source.id, target: target.id };
        }
      }
    }
  }
  return nearest;
}
