import "./dashboard.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Schemas } from "../api/types";
import { formatDate, plural } from "../ui/format";

export type Figures = Schemas["Figures"];

interface PlotProps {
  title: string;
  headline: string;
  detail: string;
  points: Figures[];
  /** Null where there is nothing to plot, which leaves a gap and not a zero. */
  value: (point: Figures) => number | null;
  format: (value: number) => string;
  /** Makes the bars shares of a whole, with the rest of each drawn as failure. */
  share?: boolean;
}

interface FrameProps extends Pick<PlotProps, "title" | "headline" | "detail" | "share"> {
  top: string;
  axis: ReactNode;
  children: ReactNode;
}

export function PlotFrame({ title, headline, detail, share, top, axis, children }: FrameProps) {
  return (
    <section className="plot stack" aria-label={title}>
      <div>
        <h2 className="muted small">{title}</h2>
        <p className="plot-headline">{headline}</p>
        <p className="muted small">{detail}</p>
      </div>
      <div>
        <p className="plot-top muted small">{top}</p>
        <div className="plot-bars" data-share={share}>
          {children}
        </div>
        <p className="plot-axis muted small">{axis}</p>
      </div>
    </section>
  );
}

export function Plot({ points, value, format, ...frame }: PlotProps) {
  const top = frame.share ? 1 : Math.max(...points.map((point) => value(point) ?? 0));
  const dates = (
    <>
      <span>{points[0] && formatDate(points[0].first_at)}</span>
      <span>latest</span>
    </>
  );
  return (
    <PlotFrame {...frame} top={top ? format(top) : "–"} axis={dates}>
      {points.map((point) => {
        const amount = value(point);
        const label = `${amount === null ? "No figure" : format(amount)}: ${plural(point.runs, "run")}, ${formatDate(point.last_at)}`;
        return (
          <Link key={point.last_run_id} href={`/runs/${point.last_run_id}/`} title={label} aria-label={label}>
            {amount !== null && <span style={{ height: `${(100 * amount) / (top || 1)}%` }} />}
          </Link>
        );
      })}
    </PlotFrame>
  );
}
