import { useViewportStore } from "@xyflow/react";
import { GRID } from "../graph/geometry";

/** The grid, as one layer that a pan slides. React Flow's background repaints the whole view instead. */
export function Dots() {
  const [x, y, zoom] = useViewportStore((viewport) => viewport.transform);
  if (zoom < 0.55) return null;
  const gap = GRID * zoom;
  const transform = `translate(${(x % gap) - gap * 1.5}px, ${(y % gap) - gap * 1.5}px)`;
  return <div className="canvas-dots" style={{ transform, backgroundSize: `${gap}px ${gap}px` }} />;
}
