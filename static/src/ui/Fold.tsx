import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface FoldProps {
  title: ReactNode;
  defaultOpen?: boolean;
  children: ReactNode;
}

/** A folded section. Its content is mounted only while it is open. */
export function Fold({ title, defaultOpen = false, children }: FoldProps) {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <details className="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight size={14} aria-hidden />
        {title}
      </summary>
      {open && <div className="stack">{children}</div>}
    </details>
  );
}
