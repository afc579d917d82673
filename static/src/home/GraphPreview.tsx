import type { Task } from "../graph/document";
import { boundsOf, CARD, inPort, outPort, PITCH, taskBox } from "../graph/geometry";
import { pathBetween } from "../graph/routing";
import { buildTopology, layersOf } from "../graph/topology";

/** Small graphs are drawn no larger than this, so that cards match across the gallery. */
const SMALLEST_VIEW = { width: 4 * PITCH.x, height: 3 * PITCH.y };

/** The shape of a graph, one column for each layer of its plan. */
export function GraphPreview({ tasks }: { tasks: Task[] }) {
  const topology = buildTopology(tasks);
  const boxes = tasks.map(taskBox);
  for (const [column, layer] of layersOf(topology).entries()) {
    for (const [row, number] of layer.entries()) {
      boxes[number] = taskBox({ position: { x: column * PITCH.x, y: (row - layer.length / 2) * PITCH.y } });
    }
  }
  const bounds = boundsOf(boxes);
  const width = Math.max(bounds.width, SMALLEST_VIEW.width);
  const height = Math.max(bounds.height, SMALLEST_VIEW.height);
  const view = [
    bounds.x - (width - bounds.width) / 2,
    bounds.y - (height - bounds.height) / 2,
    width,
    height,
  ];
  const connections = boxes.flatMap((box, child) =>
    (topology.parents[child] ?? []).map((parent) => pathBetween(outPort(boxes[parent] ?? box), inPort(box))),
  );
  return (
    <svg className="graph-preview" viewBox={view.join(" ")} aria-hidden="true">
      <path d={connections.join("")} />
      {boxes.map(({ x, y }, number) => (
        <rect key={topology.ids[number]} x={x} y={y} rx={20} {...CARD} />
      ))}
    </svg>
  );
}
