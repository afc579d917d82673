import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight } from "lucide-react";
import { useEffect } from "react";
import { IconButton } from "./Button";
import { formatNumber } from "./format";

interface PagerProps {
  offset: number;
  size: number;
  count: number;
  onChange: (offset: number) => void;
}

export function Pager({ offset, size, count, onChange }: PagerProps) {
  const last = Math.max(0, Math.ceil(count / size) - 1) * size;
  // A live list can shrink from under its last page.
  useEffect(() => {
    if (offset > last) onChange(last);
  }, [offset, last, onChange]);
  if (count <= size) return null;
  const [atStart, atEnd] = [offset === 0, offset >= last];
  return (
    <nav className="row" aria-label="Pages">
      <span className="muted small grow">
        {formatNumber(offset + 1)}–{formatNumber(Math.min(offset + size, count))} of {formatNumber(count)}
      </span>
      <IconButton icon={ChevronsLeft} label="First page" disabled={atStart} onClick={() => onChange(0)} />
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={atStart}
        onClick={() => onChange(Math.max(0, offset - size))}
      />
      <IconButton
        icon={ChevronRight}
        label="Next page"
        disabled={atEnd}
        onClick={() => onChange(offset + size)}
      />
      <IconButton icon={ChevronsRight} label="Last page" disabled={atEnd} onClick={() => onChange(last)} />
    </nav>
  );
}
