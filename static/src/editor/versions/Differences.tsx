import type { Difference } from "../../graph/diff";
import { formatNumber } from "../../ui/format";

const MOST_SHOWN = 100;

interface DifferencesProps {
  heading: string;
  differences: Difference[];
  taskId: string | null;
  onShowTask(id: string): void;
}

export function Differences({ heading, differences, taskId, onShowTask }: DifferencesProps) {
  if (!differences.length) return <p className="muted">The draft is the same as this version.</p>;
  const selected = differences.filter((difference) => difference.taskId === taskId);
  const ordered = differences.toSorted((a, b) => Number(a.change === "moved") - Number(b.change === "moved"));
  const shown = new Set([...ordered.slice(0, MOST_SHOWN), ...selected]);
  return (
    <section className="stack" aria-label="Changes">
      <h2>{heading}</h2>
      {[...shown].map(({ subject, change, fields, taskId: id }) => (
        <div key={subject} className="difference" data-change={change} aria-current={id === taskId}>
          <div className="row">
            {id ? (
              <button type="button" className="link-button grow" onClick={() => onShowTask(id)}>
                {subject}
              </button>
            ) : (
              <span className="grow">{subject}</span>
            )}
            <span className="badge">{change}</span>
          </div>
          {fields.map(({ name, before, after }) => (
            <div key={name} className="small">
              <span className="muted">{name}</span>
              {before && <del dir="auto">{before}</del>}
              {after && <ins dir="auto">{after}</ins>}
            </div>
          ))}
        </div>
      ))}
      {differences.length > shown.size && (
        <p className="muted">
          {formatNumber(differences.length - shown.size)} more. Select a task to see its own.
        </p>
      )}
    </section>
  );
}
