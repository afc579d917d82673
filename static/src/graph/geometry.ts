import { outcomesOf } from "./branches";
import type { Document, Note, Point, Task } from "./document";

export interface Box extends Point {
  width: number;
  height: number;
}

export const GRID = 20;
/** A card's size follows from its task, so that nothing has to be measured before it is placed, culled or connected. */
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

/** How far down a condition's card a row of its ports is. */
export const portTop = (row: number) => (row + 1) * GRID;

/** A condition has a row for each outcome, then its plain output. Any other card has only that, halfway down. */
export const outputTop = (task: Partial<Task>) =>
  task.type === "CONDITION" ? portTop(outcomesOf(task).length) : CARD.height / 2;

export const taskBox = (task: Partial<Task>): Box => ({
  x: task.position?.x ?? 0,
  y: task.position?.y ?? 0,
  width: CARD.width,
  height: Math.max(CARD.height, outputTop(task) + GRID),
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

/** Where a connection leaves a task. On a condition, that depends on the outcome. */
export function outputOf(task: Partial<Task>, outcome?: string) {
  const row = outcome === undefined ? -1 : outcomesOf(task).indexOf(outcome);
  return shift(taskBox(task), { x: CARD.width, y: row < 0 ? outputTop(task) : portTop(row) });
}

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
