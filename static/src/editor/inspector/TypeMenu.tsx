import { ChevronDown } from "lucide-react";
import { ALL_TYPES, TASK_TYPES, typeOf } from "../../canvas/taskTypes";
import type { Task, TaskType } from "../../graph/document";
import { announce } from "../../ui/announcer";
import { Button } from "../../ui/Button";
import { Menu, MenuItem } from "../../ui/Menu";
import { FIRST_AGENT } from "../actions";
import { edit } from "../store";
import { retype } from "./retype";

export function TypeMenu({ task }: { task: Task }) {
  const { label, icon } = typeOf(task);
  function change(type: TaskType) {
    edit(`Change the type of ${task.id}`, (document) => retype(document, task, type, FIRST_AGENT));
    announce(`Changed ${task.id} to ${TASK_TYPES[type].label}`);
  }
  const trigger = (
    <Button
      variant="ghost"
      size="small"
      className="type-menu"
      icon={icon}
      aria-label={`Change the type: ${label}`}
    >
      {label}
      <ChevronDown size={13} aria-hidden />
    </Button>
  );
  return (
    <Menu trigger={trigger} align="start">
      {ALL_TYPES.map((type) => (
        <MenuItem
          key={type}
          icon={TASK_TYPES[type].icon}
          disabled={type === (task.type ?? "SINGLE")}
          onSelect={() => change(type)}
        >
          {TASK_TYPES[type].label}
        </MenuItem>
      ))}
    </Menu>
  );
}
