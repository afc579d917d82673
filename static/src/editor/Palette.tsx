import { Panel } from "@xyflow/react";
import { StickyNote } from "lucide-react";
import { memo } from "react";
import { useCamera } from "../canvas/camera";
import { TASK_TYPES } from "../canvas/taskTypes";
import type { TaskType } from "../graph/document";
import { Button } from "../ui/Button";
import { Tooltip } from "../ui/Tooltip";
import { addNextTask } from "./actions";
import { COMMANDS, middleOf } from "./commands";
import { focusCanvas } from "./focus";
import { draggableNote, draggableTask } from "./gestures/dropping";

export const Palette = memo(function Palette() {
  const camera = useCamera();
  return (
    <Panel position="top-left" className="canvas-tools palette" role="group" aria-label="Palette">
      {Object.entries(TASK_TYPES).map(([key, { label, hint, icon }]) => {
        const seed = { type: key as TaskType };
        const add = () => {
          addNextTask(middleOf(camera), seed);
          focusCanvas();
        };
        return (
          <Tooltip key={key} label={`${hint}. Drag it onto the canvas, or click.`}>
            <Button variant="ghost" icon={icon} onClick={add} {...draggableTask(seed)}>
              {label}
            </Button>
          </Tooltip>
        );
      })}
      <Tooltip label="A sticky note, which runs ignore">
        <Button
          variant="ghost"
          icon={StickyNote}
          onClick={() => COMMANDS.addNote.run(camera)}
          {...draggableNote()}
        >
          Note
        </Button>
      </Tooltip>
    </Panel>
  );
});
