import type { LucideIcon } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { flushSync } from "react-dom";
import { Dialog } from "../ui/Dialog";
import { SearchInput } from "../ui/Field";
import { formatNumber } from "../ui/format";
import { focusCanvas } from "./focus";
import { openOverlay } from "./store";
import { isComposing } from "./useShortcuts";

export interface Choice {
  key: string;
  label: string;
  icon: LucideIcon;
  /** Shown beside the label, and searched after it. */
  detail?: string;
  shortcut?: string;
  pick(): void;
}

const MOST_SHOWN = 50;

function search(choices: Choice[], query: string) {
  const wanted = query.trim().toLowerCase();
  const ranks: Choice[][] = [[], [], [], []];
  for (const choice of choices) {
    const label = choice.label.toLowerCase();
    const all = `${label} ${choice.detail?.toLowerCase() ?? ""}`;
    const tests = [
      label === wanted,
      label.startsWith(wanted),
      label.includes(wanted),
      wanted.split(/\s+/).every((word) => all.includes(word)),
    ];
    ranks[tests.indexOf(true)]?.push(choice);
  }
  return ranks.flat();
}

/** A list to choose from by typing. */
export function Picker({
  title,
  placeholder,
  choices,
}: {
  title: string;
  placeholder: string;
  choices: Choice[];
}) {
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  const listId = useId();
  const found = search(choices, query);
  const shown = found.slice(0, MOST_SHOWN);

  function choose(choice: Choice) {
    // The dialog holds the focus until it has gone, and a choice may want it.
    flushSync(() => openOverlay(null));
    focusCanvas();
    choice.pick();
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (isComposing(event.nativeEvent) || !shown[active] || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (!step) return choose(shown[active]);
    const next = (active + step + shown.length) % shown.length;
    setActive(next);
    document.getElementById(`${listId}-${next}`)?.scrollIntoView({ block: "nearest" });
  }

  return (
    <Dialog title={title} onClose={() => openOverlay(null)}>
      <SearchInput
        label={placeholder}
        role="combobox"
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={shown.length ? `${listId}-${active}` : undefined}
        value={query}
        onChange={({ target }) => {
          setQuery(target.value);
          setActive(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id={listId} className="picker-list" role="listbox" aria-label={title}>
        {shown.map((choice, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the search box keeps the focus and takes the keys
          <div
            key={choice.key}
            id={`${listId}-${index}`}
            role="option"
            tabIndex={-1}
            className="menu-item"
            aria-selected={index === active}
            data-highlighted={index === active || undefined}
            onPointerMove={() => setActive(index)}
            onClick={() => choose(choice)}
          >
            <choice.icon size={14} aria-hidden />
            <span className="truncate">{choice.label}</span>
            <span className="grow truncate muted small">{choice.detail?.slice(0, 100)}</span>
            {choice.shortcut && <kbd>{choice.shortcut}</kbd>}
          </div>
        ))}
      </div>
      {!found.length && (
        <p className="muted" role="status">
          Nothing matches.
        </p>
      )}
      {found.length > shown.length && (
        <p className="muted small">
          {formatNumber(found.length - shown.length)} more. Type to narrow the list.
        </p>
      )}
    </Dialog>
  );
}
