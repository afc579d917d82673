import type { Point, Task } from "../graph/document";
import { taskBox } from "../graph/geometry";

export const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The task that an arrow key leads to: the nearest ahead, favouring those in line. */
export function neighbour(
  tasks: readonly Task[],
  fromId: string | undefined,
  direction: Point,
): Task | undefined {
  const from = tasks.find((task) => task.id === fromId);
  if (!from) return tasks[0];
  const origin = taskBox(from);
  let best: Task | undefined;
  let least = Infinity;
  for (const task of tasks) {
    const [x, y] = [taskBox(task).x - origin.x, taskBox(task).y - origin.y];
    const ahead = x * direction.x + y * direction.y;
    const distance = ahead + 2 * Math.abs(x * direction.y + y * direction.x);
    if (ahead > 0 && distance < least) [best, least] = [task, distance];
  }
  return best;
}
