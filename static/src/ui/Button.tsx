import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Tooltip } from "./Tooltip";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  size?: "small";
  icon?: LucideIcon;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
}

export function Button({ variant, size, icon, busy, disabled, className, children, ...rest }: ButtonProps) {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      className={["button", variant, size, className].filter(Boolean).join(" ")}
      disabled={disabled || busy}
      {...rest}
    >
      {Icon && <Icon size={size ? 13 : 15} className={busy ? "spin" : undefined} aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

export function IconButton({ label, shortcut, className = "", ...rest }: IconButtonProps) {
  return (
    <Tooltip label={label} shortcut={shortcut}>
      <Button variant="ghost" aria-label={label} className={`icon-only ${className}`} {...rest} />
    </Tooltip>
  );
}
