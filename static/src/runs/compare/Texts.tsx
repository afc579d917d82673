import { useState } from "react";
import type { Schemas } from "../../api/types";
import { formatNumber } from "../../ui/format";

type ComparedText = Schemas["Comparison"]["texts"][number];

const TAGS = { removed: "del", added: "ins" } as const;
const CONTEXT = 120;

/** Folded in its middle, so that the changes in a long text can be seen without scrolling. */
function Unchanged({ text, canFold }: { text: string; canFold: boolean }) {
  const [isOpen, setOpen] = useState(false);
  if (isOpen || !canFold || text.length < 4 * CONTEXT) return text;
  const [start, end] = [text.slice(0, CONTEXT), text.slice(-CONTEXT)];
  return (
    <>
      {start.replace(/\p{Surrogate}$/u, "")}{" "}
      <button type="button" className="link-button muted" onClick={() => setOpen(true)}>
        … {formatNumber(text.length - 2 * CONTEXT)} unchanged characters …
      </button>{" "}
      {end.replace(/^\p{Surrogate}/u, "")}
    </>
  );
}

function Side({ passages, without }: Pick<ComparedText, "passages"> & { without: string }) {
  const shown = passages
    .map((passage, place) => ({ ...passage, place }))
    .filter(({ change }) => change !== without);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard can do only if it takes focus
    <div dir="auto" tabIndex={0}>
      {!shown.length && <span className="muted">Nothing</span>}
      {shown.map(({ change, text, place }) => {
        if (change === "same") return <Unchanged key={place} text={text} canFold={passages.length > 1} />;
        const Tag = TAGS[change];
        return <Tag key={place}>{text}</Tag>;
      })}
    </div>
  );
}

/** Each text as both runs had it, side by side, or once if it is the same. */
export function Texts({ texts }: { texts: ComparedText[] }) {
  return texts.map(({ title, passages }) => {
    const differs = passages.some(({ change }) => change !== "same");
    return (
      <div key={title} className="compared-text">
        <h3>
          {title} {!differs && <span className="muted">is the same</span>}
        </h3>
        <div>
          <Side passages={passages} without="added" />
          {differs && <Side passages={passages} without="removed" />}
        </div>
      </div>
    );
  });
}
