import { useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { openingView, useCamera } from "../../canvas/camera";
import type { Document } from "../../graph/document";
import { boxesOf, centreOf, taskBox } from "../../graph/geometry";

/** More than a window's edge moves in one frame of a drag, and less than a panel takes as it widens. */
const JUMP_PIXELS = 150;
const READABLE_ZOOM = 0.8;

/** Inside a canvas: frames the graph again when it grows, or when a wide panel or the timeline comes or goes. */
export function KeepInView({ document, selectedId }: { document: Document; selectedId: string | null }) {
  const camera = useCamera();
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);
  const count = document.tasks.length;
  const reframe = useEffectEvent((hasNarrowed: boolean) => {
    const selected = document.tasks.find(({ id }) => id === selectedId);
    if (selected && hasNarrowed) camera.centre(centreOf(taskBox(selected)), { zoom: READABLE_ZOOM });
    else if (openingView(document, { width, height }).zoom < 1 || count < 20) camera.fit(boxesOf(document));
  });
  const before = useRef({ width, height, count });
  useEffect(() => {
    const was = before.current;
    const jump =
      was.width && [width - was.width, height - was.height].find((by) => Math.abs(by) > JUMP_PIXELS);
    if (jump || count !== was.count) reframe((jump ?? 0) < 0);
    before.current = { width, height, count };
  }, [width, height, count]);
  return null;
}
