import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  /** What to do next. */
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, actions, children }: EmptyStateProps) {
  return (
    <div className="empty-state">
      <Icon size={20} aria-hidden />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}
