import type { Schemas } from "../../api/types";

type ComparedText = Schemas["Comparison"]["texts"][number];

const TAGS = { same: "span", removed: "del", added: "ins" } as const;

function Side({ passages, without }: Pick<ComparedText, "passages"> & { without: string }) {
  const shown = passages
    .map((passage, place) => ({ ...passage, place }))
    .filter(({ change }) => change !== without);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard can do only if it takes focus
    <div dir="auto" tabIndex={0}>
      {!shown.length && <span className="muted">Nothing</span>}
      {shown.map(({ change, text, place }) => {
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
