import { getViewportForBounds, useReactFlowStoreApi, type Viewport } from "@xyflow/react";
import { useMemo } from "react";
import type { Document, Point } from "../graph/document";
import { type Box, boundsOf, boxesOf, centreOf, contains, overlap, shift, taskBox } from "../graph/geometry";

export const MAX_ZOOM = 2;
const LEGIBLE_ZOOM = 0.25;
const GLIDE_MS = 180;

type Size = { width: number; height: number };

/** The margins keep cards from under the palette and the controls. */
const framing = (box: Box, { width, height }: Size) =>
  getViewportForBounds(box, width, height, 0, 1, {
    x: width > 600 ? "36px" : "12px",
    y: height > 400 ? "68px" : "20px",
  });

/** Far enough out to see all of the graph, and not much further. */
export function minZoomFor(document: Pick<Document, "tasks" | "notes">) {
  const { width, height } = boundsOf(boxesOf(document));
  return Math.min(0.1, 200 / Math.max(width, height));
}

/** The whole graph if that can be read, or else the selected or first task at full size. */
export function openingView(document: Document, size: Size, selectedId?: string): Viewport {
  const whole = framing(boundsOf(boxesOf(document)), size);
  if (whole.zoom >= LEGIBLE_ZOOM) return whole;
  const selected = document.tasks.find((task) => task.id === selectedId);
  if (selected) return framing(taskBox(selected), size);
  const first = taskBox(document.tasks.find((task) => !task.depends_on?.length) ?? {});
  return { x: 60 - first.x, y: size.height / 4 - first.y, zoom: 1 };
}

export const visibleBox = ({
  transform: [x, y, zoom],
  width,
  height,
}: Size & { transform: [number, number, number] }): Box => ({
  x: -x / zoom,
  y: -y / zoom,
  width: width / zoom,
  height: height / zoom,
});

export function useCamera() {
  const { viewportStore, optionsStore } = useReactFlowStoreApi();
  return useMemo(() => {
    const zoom = () => viewportStore.getState().transform[2];
    const view = () => visibleBox(viewportStore.getState());
    const glide = () => ({
      duration: matchMedia("(prefers-reduced-motion)").matches ? 0 : GLIDE_MS,
      interpolate: "linear" as const,
    });
    const panZoom = () => optionsStore.getState().panZoom;
    const centre = ({ x, y }: Point, options = {}) =>
      void optionsStore.getState().setCenter(x, y, { zoom: zoom(), ...options });
    const frame = (box: Box, options = {}) =>
      void panZoom()?.setViewport(framing(box, viewportStore.getState()), options);
    return {
      view,
      centre,
      zoomBy: (factor: number) => void panZoom()?.scaleBy(factor, glide()),
      actualSize: () => void panZoom()?.scaleTo(1),
      // A glide across a large graph would mount every card on the way.
      fit: (boxes: Box[]) => frame(boundsOf(boxes), boxes.length < 100 ? glide() : {}),
      /** Moves only if the box cannot be read where it is. */
      reveal(box: Box) {
        const { x, y, width, height } = view();
        if (!width) return; // Not open yet, and the opening view shows the selection.
        const margin = Math.min(56 / zoom(), height / 8);
        const clear = { x, y: y + margin, width, height: height - 2 * margin };
        if (zoom() < LEGIBLE_ZOOM || box.width > width || box.height > clear.height) frame(box);
        else if (!contains(clear, box)) {
          const far = !overlap(view(), box, width);
          const towards = (start: number, size: number, from: number, length: number) =>
            Math.min(0, from - start - margin / 2) || Math.max(0, from + length + margin / 2 - start - size);
          const step = {
            x: towards(x, width, box.x, box.width),
            y: towards(clear.y, clear.height, box.y, box.height),
          };
          centre(far ? centreOf(box) : shift(centreOf(view()), step), far ? {} : glide());
        }
      },
    };
  }, [viewportStore, optionsStore]);
}

export type Camera = ReturnType<typeof useCamera>;
