import type { Document } from "../graph/document";
import { plural } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { GraphPreview } from "./GraphPreview";
import { titleOfGraph, useExamples } from "./graphs";

export function Gallery({
  disabled,
  onChoose,
}: {
  disabled: boolean;
  onChoose: (document: Document) => void;
}) {
  return (
    <section className="stack" aria-label="Examples">
      <h2>Start from an example</h2>
      <Loaded query={useExamples()}>
        {(examples) => (
          <div className="gallery">
            {examples.map(({ document }) => (
              <button
                key={document.name}
                type="button"
                className="example"
                disabled={disabled}
                onClick={() => onChoose(document)}
              >
                <GraphPreview tasks={document.tasks} />
                <span className="row">
                  <span className="example-title grow truncate">{titleOfGraph(document)}</span>
                  <span className="muted small">{plural(document.tasks.length, "task")}</span>
                </span>
                <span className="example-description muted small">{document.description}</span>
              </button>
            ))}
          </div>
        )}
      </Loaded>
    </section>
  );
}
