import { Bug } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { MouseEvent } from "react";
import { create } from "zustand";
import type { CanvasNode } from "../../canvas/elements";
import type { Point } from "../../graph/document";
import { IconButton } from "../../ui/Button";
import { Menu, MenuItem } from "../../ui/Menu";
import { type Command, isAvailable, showKeys } from "../commands";
import { focusCanvas } from "../focus";
import { select } from "../store";
import { TASK_COMMANDS } from "./commands";

function Items() {
  return TASK_COMMANDS.map((command) => (
    <MenuItem
      key={command.label}
      icon={command.icon}
      shortcut={showKeys((command as Command).keys?.[0])}
      disabled={!isAvailable(command)}
      onSelect={command.run}
    >
      {command.label}
    </MenuItem>
  ));
}

export function TaskMenu() {
  return (
    <Menu trigger={<IconButton icon={Bug} label="Run and debug" />}>
      <Items />
    </Menu>
  );
}

const usePointer = create<{ at?: Point }>(() => ({}));

export function onNodeContextMenu(event: MouseEvent, node: CanvasNode) {
  if (node.type !== "task") return;
  event.preventDefault();
  select({ tasks: [node.data.task.id] });
  usePointer.setState({ at: { x: event.clientX, y: event.clientY } });
}

/** The same menu, where a card was right-clicked. */
export function TaskContextMenu() {
  const { at } = usePointer();
  if (!at) return null;
  return (
    <DropdownMenu.Root open modal={false} onOpenChange={() => usePointer.setState({ at: undefined })}>
      <DropdownMenu.Trigger asChild>
        <button
          type="button"
          className="menu-anchor"
          aria-label="Run and debug"
          style={{ left: at.x, top: at.y }}
        />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align="start"
          collisionPadding={8}
          onCloseAutoFocus={() => document.activeElement === document.body && focusCanvas()}
        >
          <Items />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
