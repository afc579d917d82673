import type { ReactNode } from "react";
import { CopyButton } from "../../ui/CopyButton";
import { useRunGraph } from "../page/runGraph";

interface SectionProps {
  title: string;
  /** Adds a button that copies this text. */
  copy?: string;
  children: ReactNode;
}

export function Section({ title, copy, children }: SectionProps) {
  return (
    <section className="panel-section stack" aria-label={title}>
      <div className="row">
        <h3 className="grow">{title}</h3>
        {copy && <CopyButton text={copy} label={`Copy the ${title.toLowerCase()}`} />}
      </div>
      {children}
    </section>
  );
}

export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }) {
  return (
    <dl className="facts">
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function TaskLink({ id }: { id: string }) {
  const { titleById, select } = useRunGraph();
  return (
    <button type="button" className="link-button" onClick={() => select(id)}>
      {titleById(id)}
    </button>
  );
}
