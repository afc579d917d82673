import { Eye, Globe, Pencil, SquareTerminal } from "lucide-react";
import type { Tool } from "./tools";
import "./tools.css";

const LEVELS = {
  read: { icon: Eye, label: "Read" },
  write: { icon: Pencil, label: "Write" },
  network: { icon: Globe, label: "Network" },
  execute: { icon: SquareTerminal, label: "Execute" },
};

export function PermissionBadge({ permission }: Pick<Tool, "permission">) {
  const { icon: Icon, label } = LEVELS[permission];
  return (
    <span className="badge permission" data-permission={permission}>
      <Icon size={11} aria-hidden />
      {label}
    </span>
  );
}
