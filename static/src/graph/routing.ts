/** The lines that connections follow. */

import { wantedOutcomes } from "./branches";
import type { Connection, Point, Task } from "./document";
import { type Box, boundsOf, CARD, GRID, inPort, outputOf, overlap, PITCH, taskBox } from "./geometry";
import { topologyOf } from "./topology";

type Curve = [Point, Point, Point, Point];

/** Each connection is tested against each card, so only graphs up to this size have detours. */
const MOST_OBSTACLES = 150;
const CLEARANCE = 12;

export const obstaclesOf = (tasks: readonly Task[]) =>
  tasks.length <= MOST_OBSTACLES ? tasks.map(taskBox) : [];

/** A Bézier curve. One that runs backwards swings out below its cards to stay visible. */
function curveBetween(from: Point, to: Point): Curve {
  const run = to.x - from.x;
  const reach = run >= 0 ? Math.max(run / 2, 30) : 30 + Math.min(-run, 220);
  const sag = run < 0 && Math.abs(to.y - from.y) < CARD.height ? Math.min(-run, 130) : 0;
  return [from, { x: from.x + reach, y: from.y + sag }, { x: to.x - reach, y: to.y + sag }, to];
}

function pointsOn([a, b, c, d]: Curve): Point[] {
  const steps = Math.min(Math.ceil(Math.hypot(d.x - a.x, d.y - a.y) / GRID) + 1, 200);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const [t, s] = [step / steps, 1 - step / steps];
    const along = (axis: "x" | "y") =>
      s ** 3 * a[axis] + 3 * s * s * t * b[axis] + 3 * s * t * t * c[axis] + t ** 3 * d[axis];
    return { x: along("x"), y: along("y") };
  });
}

/** One curve, or, if that would run behind a card and seem to end there, a detour along the nearest free lane. */
export function routeBetween(from: Point, to: Point, obstacles: readonly Box[] = []): Curve[] {
  const direct = curveBetween(from, to);
  const between = obstacles.filter((box) => box.x > from.x + GRID && box.x + box.width < to.x - GRID);
  const hides = (point: Point) =>
    between.some((box) => overlap(box, { ...point, width: 0, height: 0 }, CLEARANCE / 2));
  if (!between.length || !pointsOn(direct).some(hides)) return [direct];
  const isFree = (y: number) =>
    between.every((box) => y < box.y - CLEARANCE || y > box.y + box.height + CLEARANCE);
  const detour = (y: number) => (y - from.y) ** 2 + (y - to.y) ** 2;
  const lanes = [from.y, to.y, ...between.flatMap((box) => [box.y - GRID, box.y + box.height + GRID])].filter(
    isFree,
  );
  const y = lanes.reduce((best, lane) => (detour(lane) < detour(best) ? lane : best));
  const { x, width } = boundsOf(between);
  const turn = PITCH.x - CARD.width;
  const [start, end] = [
    { x: Math.min(x, from.x + 2 * turn), y },
    { x: Math.max(x + width, to.x - 2 * turn), y },
  ];
  return [curveBetween(from, start), curveBetween(start, end), curveBetween(end, to)];
}

/** As SVG path data. */
export function pathBetween(from: Point, to: Point, obstacles?: readonly Box[]) {
  const curves = routeBetween(from, to, obstacles).map(
    ([, b, c, d]) => `C${b.x},${b.y} ${c.x},${c.y} ${d.x},${d.y}`,
  );
  return `M${from.x},${from.y}${curves.join("")}`;
}

/** The connection that passes closest to `point`, if a card centred there would touch any. */
export function connectionNear(tasks: readonly Task[], point: Point, movingId?: string): Connection | null {
  const obstacles = obstaclesOf(tasks).filter((_, number) => tasks[number]?.id !== movingId);
  let nearest = null;
  let least = CARD.height / 2;
  for (const [number, parents] of topologyOf(tasks).parents.entries()) {
    for (const parent of parents) {
      const [source, target] = [tasks[parent], tasks[number]] as [Task, Task];
      const [from, to] = [outputOf(source, wantedOutcomes(target, source.id)[0]), inPort(taskBox(target))];
      if (point.x < from.x || point.x > to.x) continue;
      for (const { x, y } of routeBetween(from, to, obstacles).flatMap(pointsOn)) {
        const distance = Math.hypot(x - point.x, y - point.y);
        if (distance < least) [nearest, least] = [{ source: source.id, target: target.id }, distance];
      }
    }
  }
  return nearest;
}
