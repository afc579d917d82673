import { useRef } from "react";
import { CopyButton } from "../../ui/CopyButton";
import { Markdown } from "../../ui/Markdown";
import { StatusBadge } from "../../ui/StatusBadge";
import type { Part } from "../run";
import { DelegationGraph } from "./DelegationGraph";
import { assignmentOf, outcomeOf } from "./delegation";
import { PartCard, PartText, Speaker } from "./PartCard";
import { roundsOf, type ViewProps } from "./place";

const ACTIONS: Record<string, string> = {
  assign: "gives assignments",
  ask_person: "asks you",
  finish: "has enough to answer",
};

function Plan({ part }: { part: Part }) {
  const plan = part.status === "completed" ? (part.data as { action: string; reason: string }) : undefined;
  const heading = <Speaker name={part.title} note={plan && ACTIONS[plan.action]} />;
  return (
    <PartCard part={part} className="presiding" heading={heading}>
      {plan ? (
        <Markdown text={plan.reason} />
      ) : (
        <PartText part={part} meanwhile="Deciding what happens next…" />
      )}
    </PartCard>
  );
}

function Handoff({ part, all }: { part: Part; all: Part[] }) {
  const { member, handoffs } = assignmentOf(part);
  const before = all
    .slice(0, all.indexOf(part))
    .findLast(
      ({ kind, title, status }) => kind === "assignment" && title === part.title && status !== "skipped",
    );
  const from = before && assignmentOf(before).member;
  const how = from === member ? "Given again" : `Handed on${from ? ` from ${from}` : ""}`;
  return `${how} (hand-off ${handoffs}). `;
}

function AssignmentCard({ part, all, members }: { part: Part; all: Part[]; members: string[] }) {
  const { member, instructions, depends_on, handoffs } = assignmentOf(part);
  const outcome = outcomeOf(part);
  const heading = <Speaker name={member} seat={members.indexOf(member)} note={part.title} />;
  return (
    <PartCard part={part} heading={heading} badge={outcome && <StatusBadge {...outcome} />}>
      <p className="part-brief small">{instructions}</p>
      {(handoffs > 0 || depends_on.length > 0) && (
        <p className="muted small">
          {handoffs > 0 && <Handoff part={part} all={all} />}
          {depends_on.length > 0 && `Builds on ${depends_on.join(", ")}.`}
        </p>
      )}
      <PartText part={part} />
    </PartCard>
  );
}

function Turn({ part, ...team }: { part: Part; all: Part[]; members: string[] }) {
  if (part.kind === "plan") return <Plan part={part} />;
  if (part.kind === "assignment") return <AssignmentCard part={part} {...team} />;
  return (
    <PartCard part={part} heading={<Speaker name="You" />}>
      <p className="part-brief small">{part.title}</p>
      <PartText part={part} />
    </PartCard>
  );
}

export function TeamView({ work: { parts }, definition: { team } }: ViewProps<"TEAM">) {
  const transcript = useRef<HTMLDivElement>(null);
  const show = (key: string) =>
    transcript.current?.querySelector<HTMLElement>(`[data-part="${CSS.escape(key)}"]`)?.focus();
  const answer = parts.find(({ kind }) => kind === "answer");
  if (!parts.length) return null;
  return (
    <div className="team">
      <DelegationGraph parts={parts} onPick={show} />
      <div ref={transcript} className="stack">
        {answer && (
          <PartCard
            part={answer}
            className="outcome"
            badge={answer.summary && <CopyButton text={answer.summary} label="Copy the final answer" />}
          />
        )}
        {roundsOf(parts).map((round, place) => (
          <section key={place} className="panel-section stack" aria-label={`Round ${place + 1}`}>
            <h3>Round {place + 1}</h3>
            {round.map((part) => (
              <Turn key={part.key} part={part} all={parts} members={team?.members ?? []} />
            ))}
          </section>
        ))}
      </div>
    </div>
  );
}
