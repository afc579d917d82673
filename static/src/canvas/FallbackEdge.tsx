import type { EdgeProps } from "@xyflow/react";
import { memo, use } from "react";
import { CARD } from "../graph/geometry";
import { pathBetween } from "../graph/routing";
import { EdgeLabel, Obstacles } from "./ConnectionEdge";
import type { CanvasEdge } from "./elements";
import { useTaskStates } from "./taskStates";

/** From a task to its fallback. It is no connection, so it can be neither selected nor dragged. */
export const FallbackEdge = memo(function FallbackEdge({
  data: { source, target, foot = CARD.height / 2 },
  sourceX,
  sourceY,
  targetX,
  targetY,
}: EdgeProps<CanvasEdge>) {
  const taken = useTaskStates((states) => states.get(source)?.status === "failed");
  const obstacles = use(Obstacles);
  const from = { x: sourceX - CARD.width / 2 - 6, y: sourceY + foot };
  const to = { x: targetX + CARD.width / 2 + 6, y: targetY - CARD.height / 2 - 2 };
  const isBelow = to.y > from.y && targetX < sourceX;
  const middle = (from.y + to.y) / 2;
  const path = isBelow
    ? `M${from.x},${from.y}C${from.x},${middle} ${to.x},${middle} ${to.x},${to.y}`
    : pathBetween({ x: sourceX, y: sourceY }, { x: targetX - 1, y: targetY }, obstacles);
  const head = isBelow ? `M${to.x - 4},${to.y - 5}l4,5l4,-5` : `M${targetX - 6},${targetY - 4}l5,4l-5,4`;
  return (
    <g
      className="fallback-line"
      data-fallback-of={source}
      data-fallback={target}
      data-taken={taken || undefined}
    >
      <path className="connection" d={path} strokeDasharray="5 4" />
      <path className="connection" d={head} />
      <EdgeLabel
        x={isBelow ? to.x - 8 : targetX - 10}
        y={isBelow ? to.y - 12 : targetY - 9}
        text="if it fails"
      />
    </g>
  );
});
