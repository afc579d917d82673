import { useEffect, useState } from "react";
import { create } from "zustand";

/** The file whose import is on show. */
export const useImporting = create(() => ({ file: null as File | null }));

export function chooseFile() {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: ".yaml,.yml,.json" });
  input.onchange = () => useImporting.setState({ file: input.files?.[0] ?? null });
  input.click();
}

/** Takes files that are dropped anywhere on the window, and says whether one is being held over it. */
export function useFileDrop(onDrop: (files: File[]) => void) {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Another dialog may be asking for a file of its own, such as a run's input.
      if (document.querySelector("[role=dialog]") && !useImporting.getState().file) return;
      // Otherwise the browser would open the file, or the prompt's editor would paste it.
      event.preventDefault();
      event.stopPropagation();
      setHovering(event.type === "dragleave" ? event.relatedTarget !== null : event.type !== "drop");
      if (event.type === "drop") onDrop([...event.dataTransfer.files]);
    }
    const listening = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    // The pointer reports nothing during a drag, so this means that one ended without a word.
    addEventListener("pointermove", () => setHovering(false), listening);
    return () => listening.abort();
  }, [onDrop]);
  return hovering;
}
