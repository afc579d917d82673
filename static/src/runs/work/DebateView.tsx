import { Gavel } from "lucide-react";
import { CopyButton } from "../../ui/CopyButton";
import { Markdown } from "../../ui/Markdown";
import type { Part } from "../run";
import { PartCard, PartText, Speaker } from "./PartCard";
import { roundsOf, type ViewProps } from "./place";
import { splitVerdict } from "./verdict";

interface Ruling {
  converged: boolean;
  reason: string;
  questions?: Record<string, string>;
}

function Speech({ part, seat }: { part: Part; seat: number }) {
  const question = String(part.details.question ?? "").trim();
  return (
    <PartCard part={part} heading={<Speaker name={part.title} seat={seat} />}>
      {question && <p className="part-brief small">Asked: {question}</p>}
      <PartText part={part} />
    </PartCard>
  );
}

function RulingCard({ part }: { part: Part }) {
  const ruling = part.status === "completed" ? (part.data as Ruling) : undefined;
  const questions = Object.entries(ruling?.questions ?? {}).filter(([, text]) => String(text).trim());
  const badge = ruling && (
    <span className="badge" data-status={ruling.converged ? "completed" : "paused"}>
      {ruling.converged ? "Converged" : "Not converged"}
    </span>
  );
  return (
    <PartCard part={part} className="presiding" heading={<Speaker name={part.title} />} badge={badge}>
      {ruling ? <Markdown text={ruling.reason} /> : <PartText part={part} meanwhile="Weighing the round…" />}
      {!ruling?.converged &&
        questions.map(([name, text]) => (
          <p key={name} className="part-brief small">
            <b>To {name}:</b> {String(text)}
          </p>
        ))}
    </PartCard>
  );
}

function Verdict({ part }: { part: Part }) {
  const { conclusion, dissent } = splitVerdict(part.summary);
  const heading = (
    <>
      <Gavel size={15} aria-hidden />
      Verdict
    </>
  );
  const copy = part.summary && <CopyButton text={part.summary} label="Copy the verdict" />;
  return (
    <PartCard part={part} className="outcome" heading={heading} badge={copy}>
      {part.summary ? <Markdown text={conclusion} /> : <PartText part={part} />}
      {dissent && (
        <section className="dissent" aria-label="Dissent">
          <h3>Dissent</h3>
          <Markdown text={dissent} />
        </section>
      )}
    </PartCard>
  );
}

export function DebateView({ work, definition: { deliberation } }: ViewProps<"DELIBERATION">) {
  const { participants = [], max_rounds = 3 } = deliberation ?? {};
  const rounds = roundsOf(work.parts);
  const verdict = work.parts.find(({ kind }) => kind === "verdict");
  // Rows are shared, so that one turn reads straight across the rounds.
  const gridRow = `span ${participants.length + 2}`;
  return (
    <>
      {verdict && <Verdict part={verdict} />}
      <div className="rounds">
        {rounds.map((parts, place) => (
          <section key={place} className="round" style={{ gridRow }} aria-label={`Round ${place + 1}`}>
            <h3>
              Round {place + 1} <span className="muted">of {max_rounds}</span>
            </h3>
            {parts.map((part) =>
              part.kind === "ruling" ? (
                <RulingCard key={part.key} part={part} />
              ) : (
                <Speech key={part.key} part={part} seat={participants.indexOf(part.title)} />
              ),
            )}
          </section>
        ))}
      </div>
    </>
  );
}
