import type { EdgeProps } from "@xyflow/react";
import { createContext, memo, use } from "react";
import type { Box } from "../graph/geometry";
import { pathBetween } from "../graph/routing";
import type { CanvasEdge } from "./elements";
import { useTaskStates } from "./taskStates";

/** The cards that connections go around. */
export const Obstacles = createContext<readonly Box[]>([]);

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
    if (from !== "completed") return undefined;
    return to === "running" ? "running" : "completed";
  });
  const path = pathBetween({ x: sourceX, y: sourceY }, { x: targetX - 5, y: targetY }, use(Obstacles));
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
      {selectable && <path className="connection-grip" d={path} />}
    </>
  );
});
