import { ChevronDown, StickyNote } from "lucide-react";
import { Popover } from "radix-ui";
import { memo, useState } from "react";
import { useCamera } from "../canvas/camera";
import { ALL_TYPES, TASK_TYPES } from "../canvas/taskTypes";
import type { TaskType } from "../graph/document";
import { Button } from "../ui/Button";
import { Tooltip } from "../ui/Tooltip";
import { addNextTask } from "./actions";
import { COMMANDS, middleOf } from "./commands";
import { focusCanvas } from "./focus";
import { draggableNote, draggableTask } from "./gestures/dropping";

const AT_HAND: TaskType[] = ["SINGLE", "DELIBERATION", "TEAM", "CONDITION"];

function More({ onAdd }: { onAdd(type: TaskType): void }) {
  const [open, setOpen] = useState(false);
  return (
    <Popover.Root open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button variant="ghost" icon={ChevronDown} aria-label="More types">
          <span>More</span>
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu palette-more"
          aria-label="More types"
          align="start"
          sideOffset={8}
          onDragEnd={() => setOpen(false)}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (document.activeElement === document.body) focusCanvas();
          }}
        >
          {ALL_TYPES.filter((type) => !AT_HAND.includes(type)).map((type) => {
            const { label, hint, icon } = TASK_TYPES[type];
            function add() {
              setOpen(false);
              onAdd(type);
            }
            return (
              <Button key={type} variant="ghost" icon={icon} onClick={add} {...draggableTask({ type })}>
                <b>{label}</b> <span className="small muted">{hint}</span>
              </Button>
            );
          })}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

export const Palette = memo(function Palette() {
  const camera = useCamera();
  function add(type: TaskType) {
    addNextTask(middleOf(camera), { type });
    focusCanvas();
  }
  return (
    <fieldset className="canvas-tools palette" aria-label="Palette">
      {AT_HAND.map((type) => {
        const { label, hint, icon } = TASK_TYPES[type];
        return (
          <Tooltip key={type} label={`${hint}. Drag it onto the canvas, or click.`}>
            <Button
              variant="ghost"
              icon={icon}
              aria-label={label}
              onClick={() => add(type)}
              {...draggableTask({ type })}
            >
              <span>{label}</span>
            </Button>
          </Tooltip>
        );
      })}
      <More onAdd={add} />
      <hr />
      <Tooltip label="A sticky note, which runs ignore">
        <Button
          variant="ghost"
          icon={StickyNote}
          aria-label="Note"
          onClick={() => COMMANDS.addNote.run(camera)}
          {...draggableNote()}
        >
          <span>Note</span>
        </Button>
      </Tooltip>
    </fieldset>
  );
});
