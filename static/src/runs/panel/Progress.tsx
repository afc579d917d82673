import { formatNumber, plural } from "../../ui/format";
import { STATUSES } from "../../ui/StatusBadge";
import { Section } from "./parts";

export const BAR_ORDER = [
  "completed",
  "skipped",
  "failed",
  "blocked",
  "cancelled",
  "waiting",
  "running",
  "pending",
] as const;

interface ProgressProps {
  noun: string;
  total: number;
  counts: Partial<Record<string, number>>;
}

export function Progress({ noun, total, counts }: ProgressProps) {
  const present = BAR_ORDER.map((status) => ({ status, count: counts[status] ?? 0 })).filter(
    ({ count }) => count > 0,
  );
  return (
    <Section title={`${formatNumber(counts.completed ?? 0)} of ${plural(total, noun)} completed`}>
      <div className="progress-bar" aria-hidden>
        {present.map(({ status, count }) => (
          <span key={status} data-status={status} style={{ flexGrow: count }} />
        ))}
      </div>
      {counts.completed !== total && (
        <ul className="progress-key row wrap plain-list small">
          {present.map(({ status, count }) => (
            <li key={status} data-status={status}>
              {formatNumber(count)} {STATUSES[status].label.toLowerCase()}
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
