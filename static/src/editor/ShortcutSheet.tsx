import { Dialog } from "../ui/Dialog";
import { ALL_COMMANDS, showKeys } from "./commands";
import { openOverlay } from "./store";

const OTHERS = [
  ["Copy", "$mod+C"],
  ["Cut", "$mod+X"],
  ["Paste", "$mod+V"],
  ["Go from task to task", "Arrows"],
  ["Add to the selection", "Shift+Arrows"],
  ["Move the selection", "Alt+Arrows"],
  ["Select with a box", "Shift+Drag"],
  ["Back to the canvas, or select nothing", "Esc"],
];

export function ShortcutSheet() {
  const rows = [...ALL_COMMANDS.flatMap(({ label, keys }) => (keys ? [[label, keys[0]]] : [])), ...OTHERS];
  return (
    <Dialog
      wide
      title="Keyboard shortcuts"
      description="They rest while you type in a field."
      onClose={() => openOverlay(null)}
    >
      <dl className="shortcut-sheet">
        {rows.map(([label, keys]) => (
          <div key={label} className="row">
            <dt className="grow">{label}</dt>
            <dd>
              <kbd>{showKeys(keys)}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
