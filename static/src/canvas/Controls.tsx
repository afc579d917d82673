import { Panel, useViewportStore } from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../ui/Button";
import { useCamera } from "./camera";

export const ZOOM_STEP = 1.25;

export function Controls({ onFit, children }: { onFit: () => void; children?: ReactNode }) {
  const camera = useCamera();
  const percent = useViewportStore(({ transform }) => Math.max(1, Math.round(transform[2] * 100)));
  return (
    <Panel position="bottom-left" className="canvas-tools">
      <IconButton icon={Minus} label="Zoom out" onClick={() => camera.zoomBy(1 / ZOOM_STEP)} />
      <Button
        variant="ghost"
        className="canvas-zoom"
        aria-label={`${percent}%, zoom to full size`}
        onClick={camera.actualSize}
      >
        {percent}%
      </Button>
      <IconButton icon={Plus} label="Zoom in" onClick={() => camera.zoomBy(ZOOM_STEP)} />
      <IconButton icon={Maximize} label="Fit to view" onClick={onFit} />
      {children}
    </Panel>
  );
}
