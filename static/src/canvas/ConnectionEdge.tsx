import type { EdgeProps } from "@xyflow/react";
import { createContext, memo, use } from "react";
import type { Box } from "../graph/geometry";
import { pathBetween } from "../graph/routing";
import type { CanvasEdge } from "./elements";
import { useTaskStates } from "./taskStates";

/** The cards that connections go around. */
export const Obstacles = createContext<readonly Box[]>([]);

const LONGEST_LABEL = 18;

/** Ends at `x`. */
export function EdgeLabel({ x, y, text }: { x: number; y: number; text: string }) {
  const letters = [...text];
  return (
    <text className="edge-label" x={x} y={y}>
      {letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text}
    </text>
  );
}

export const ConnectionEdge = memo(function ConnectionEdge({
  data,
  sourceX,
  sourceY,
  targetX,
  targetY,
  selectable,
}: EdgeProps<CanvasEdge>) {
  const tone = useTaskStates((states) => {
    const [from, to] = [states.get(data.source)?.status, states.get(data.target)?.status];
    if (to === "blocked" && (from === "failed" || from === "blocked")) return "blocked";
    if (to === "skipped") return "untaken";
    if (from !== "completed") return undefined;
    return to === "running" ? "running" : "completed";
  });
  const obstacles = use(Obstacles);
  const path = (data.drops ?? [0])
    .map((drop) => pathBetween({ x: sourceX, y: sourceY + drop }, { x: targetX - 5, y: targetY }, obstacles))
    .join("");
  return (
    <>
      {/* The arrowhead is part of the line: an SVG marker would cost as much again to paint. */}
      <path
        className="connection"
        d={`${path}h4m-5,-4l5,4l-5,4`}
        data-source={data.source}
        data-target={data.target}
        data-mark={data.mark}
        data-tone={tone}
      />
      {data.label && (
        <EdgeLabel x={targetX - 10} y={targetY + (targetY < sourceY + 20 ? -8 : 16)} text={data.label} />
      )}
      {selectable && <path className="connection-grip" d={path} />}
    </>
  );
});
