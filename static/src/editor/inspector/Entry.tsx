import { ChevronRight, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { usePanel } from "./panel";

interface EntryProps {
  name: string;
  detail?: string;
  faulty: boolean;
  children: ReactNode;
}

/** An agent or a variable in its list. One at a time is unfolded into its form. */
export function Entry({ name, detail, faulty, children }: EntryProps) {
  const open = usePanel((panel) => panel.open === name);
  return (
    <li className="entry">
      <button
        type="button"
        className="entry-head row"
        aria-expanded={open}
        onClick={() => usePanel.setState({ open: open ? null : name })}
      >
        <ChevronRight size={14} aria-hidden />
        <b className="truncate">{name}</b>
        <span className="truncate grow muted">{detail}</span>
        {faulty && (
          <TriangleAlert
            size={14}
            className="entry-fault"
            role="img"
            aria-label="Has problems"
            aria-hidden={false}
          />
        )}
      </button>
      {open && <div className="stack entry-body">{children}</div>}
    </li>
  );
}
