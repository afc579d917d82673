import { plural } from "../../ui/format";
import { Facts, Section } from "../panel/parts";
import { Result } from "./AnswerView";
import { PartCard, PartRow } from "./PartCard";
import type { ViewProps } from "./place";

export function PassesView({ work, definition: { repeat } }: ViewProps) {
  const passes = work.parts.filter(({ kind }) => kind === "pass");
  const verdictOn = (place: number) => {
    if (place < passes.length - 1) return <span className="badge">Not yet</span>;
    return work.status === "completed" && <span className="badge accent">Result</span>;
  };
  return (
    <>
      <Facts
        facts={[
          ["Until", <code key="until">{repeat?.until}</code>],
          ["At most", `${repeat?.max ?? 3} times`],
        ]}
      />
      {passes.map((part, place) => (
        <PartCard key={part.key} part={part} badge={verdictOn(place)} />
      ))}
    </>
  );
}

export function VotesView({ work }: ViewProps) {
  const votes = work.parts.filter(({ kind }) => kind === "vote");
  return (
    <>
      {work.split.length > 0 && (
        <Section title="The split">
          <ul className="split stack plain-list">
            {work.split.map((keys, place) => (
              <li key={keys[0]} data-status={place || work.status !== "completed" ? "pending" : "completed"}>
                <span className="split-answer">{votes.find(({ key }) => key === keys[0])?.summary}</span>
                <b>{plural(keys.length, "vote")}</b>
                <span className="split-bar" style={{ width: `${(100 * keys.length) / votes.length}%` }} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Result work={work} title="Answer" />
      <ol className="part-rows plain-list" aria-label="Each vote">
        {votes.map((part) => (
          <PartRow key={part.key} part={part} label={part.title} />
        ))}
      </ol>
    </>
  );
}
