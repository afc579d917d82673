import { memo, useContext, useEffect, useMemo, useState } from "react";
import type { Task } from "../graph/document";
import { CARD, inPort, outPort, taskBox } from "../graph/geometry";
import { buildTopology } from "../graph/topology";
import { TaskStatesContext } from "./taskStates";

const REFRESH_MS = 250;

/** The graph as a few SVG paths, one for each status, however many tasks it has. */
export const Silhouette = memo(function Silhouette({ tasks }: { tasks: readonly Task[] }) {
  const states = useContext(TaskStatesContext);
  const [, redraw] = useState({});
  useEffect(() => {
    let timer: number | undefined;
    const unsubscribe = states.subscribe(() => {
      timer ??= window.setTimeout(() => {
        timer = undefined;
        redraw({});
      }, REFRESH_MS);
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [states]);

  const paths = new Map<string, string>();
  for (const task of tasks) {
    const status = states.get(task.id)?.status ?? "pending";
    const { x, y } = taskBox(task);
    paths.set(status, `${paths.get(status) ?? ""}M${x},${y}h${CARD.width}v${CARD.height}h-${CARD.width}z`);
  }
  return [...paths].map(([status, path]) => (
    <path key={status} className="silhouette" data-status={status} d={path} />
  ));
});

export function SilhouetteLinks({ tasks }: { tasks: readonly Task[] }) {
  const path = useMemo(() => {
    const lines = buildTopology(tasks).parents.flatMap((parents, child) =>
      parents.map((parent) => {
        const [from, to] = [outPort(taskBox(tasks[parent] ?? {})), inPort(taskBox(tasks[child] ?? {}))];
        return `M${from.x},${from.y}L${to.x},${to.y}`;
      }),
    );
    return lines.join("");
  }, [tasks]);
  return <path className="silhouette-links" d={path} />;
}
