import { Panel, useViewportStore } from "@xyflow/react";
import { memo, type PointerEvent } from "react";
import type { Task } from "../graph/document";
import { boundsOf, centreOf, taskBox } from "../graph/geometry";
import { useCamera, visibleBox } from "./camera";
import { Silhouette } from "./Silhouette";

const SIZE = { width: 160, height: 100 };

/** React Flow's own minimap makes an element for every task and redraws them on each frame of a pan. */
export const Minimap = memo(function Minimap({ tasks }: { tasks: readonly Task[] }) {
  const camera = useCamera();
  const bounds = boundsOf(tasks.map(taskBox));
  const scale = Math.min((SIZE.width - 16) / bounds.width, (SIZE.height - 16) / bounds.height, 0.1);
  const centre = centreOf(bounds);
  const [left, top] = [centre.x - SIZE.width / scale / 2, centre.y - SIZE.height / scale / 2];

  function steer(event: PointerEvent) {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const frame = event.currentTarget.getBoundingClientRect();
    camera.centre({
      x: left + (event.clientX - frame.x) / scale,
      y: top + (event.clientY - frame.y) / scale,
    });
  }

  if (!tasks.length) return null;
  return (
    <Panel
      position="bottom-right"
      className="minimap"
      style={SIZE}
      onPointerDown={steer}
      onPointerMove={steer}
    >
      <svg
        role="img"
        aria-label="Minimap"
        viewBox={`${left} ${top} ${SIZE.width / scale} ${SIZE.height / scale}`}
      >
        <Silhouette tasks={tasks} />
      </svg>
      <Lens left={left} top={top} scale={scale} />
    </Panel>
  );
});

function Lens({ left, top, scale }: { left: number; top: number; scale: number }) {
  const { x, y, width, height } = visibleBox(useViewportStore());
  const transform = `translate(${(x - left) * scale}px, ${(y - top) * scale}px)`;
  return <div className="minimap-lens" style={{ transform, width: width * scale, height: height * scale }} />;
}
