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
      // Otherwise the browser would open the file, or the prompt's editor would paste it.
      event.preventDefault();
      event.stopPropagation();
      setHovering(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      if (event.type === "drop") onDrop([...event.dataTransfer.files]);
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, [onDrop]);
  return hovering;
}
