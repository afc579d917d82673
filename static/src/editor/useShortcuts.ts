import { useEffect } from "react";
import { matchKeyBindingPress, parseKeybinding } from "tinykeys";
import { useCamera } from "../canvas/camera";
import { DIRECTIONS } from "../canvas/neighbours";
import { GRID } from "../graph/geometry";
import { nudge } from "./actions";
import { copy, paste } from "./clipboard";
import { ALL_COMMANDS, isAvailable, middleOf } from "./commands";
import { focusCanvas } from "./focus";
import { select, useEditor } from "./store";

const TYPING = "input, textarea, select, [contenteditable]";
const OVERLAYS = "[role=dialog], [role=menu]";

const isIn = (event: Event, selector: string) =>
  event.target instanceof Element && event.target.closest(selector) !== null;

/** Safari ends a composition before the key that confirms it arrives, and marks that key only by its code. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

const matches = (event: KeyboardEvent, keys: string) =>
  parseKeybinding(keys).every((press) => matchKeyBindingPress(event, press));

export function useShortcuts() {
  const camera = useCamera();
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.defaultPrevented || isComposing(event) || isIn(event, OVERLAYS)) return;
      if (event.key === "Escape") {
        if (useEditor.getState().cycle) useEditor.setState({ cycle: null });
        else if (!isIn(event, `${TYPING}, .editor-side`)) select({});
        return focusCanvas();
      }
      // A stray Backspace on one of the side panel's buttons must not delete the task.
      const isPlain = !event.ctrlKey && !event.metaKey;
      if (isIn(event, TYPING) || (isPlain && isIn(event, ".editor-side"))) return;
      if (event.key === "Enter" && isIn(event, "button, a, summary")) return;
      // Shortcuts work as soon as the page opens, and an arrow key then finds the canvas.
      if (event.target === document.body && event.key in DIRECTIONS) focusCanvas();
      const direction = event.altKey && DIRECTIONS[event.key];
      const command = ALL_COMMANDS.find(({ keys }) => keys?.some((binding) => matches(event, binding)));
      if (!direction && !command) return;
      event.preventDefault();
      if (event.target === document.body) focusCanvas();
      if (direction) nudge({ x: direction.x * GRID, y: direction.y * GRID });
      else if (command && isAvailable(command)) command.run(camera);
    }

    function onClipboard(event: ClipboardEvent) {
      // The event goes to wherever text was last selected, which need not have the focus.
      if (document.activeElement?.closest(`${TYPING}, ${OVERLAYS}`)) return;
      if (event.type === "paste") void paste(event, middleOf(camera));
      else copy(event);
    }

    const listeners = new AbortController();
    addEventListener("keydown", onKeyDown, listeners);
    for (const type of ["copy", "cut", "paste"] as const)
      document.addEventListener(type, onClipboard, listeners);
    return () => listeners.abort();
  }, [camera]);
}
