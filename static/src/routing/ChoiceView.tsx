import "../ui/table.css";
import "./routing.css";
import type { Schemas } from "../api/types";
import { Fold } from "../ui/Fold";
import { Notice } from "../ui/Notice";

export type Choice = Schemas["Choice"];

const OUTCOMES = {
  completed: "completed",
  failed: "failed",
  unsure: "handed off",
  check_passed: "passed a check",
  check_failed: "failed a check",
  liked: "rated good",
  disliked: "rated bad",
};

export const describeOutcomes = (counts: Record<string, number>) =>
  Object.entries(OUTCOMES)
    .flatMap(([kind, words]) => (counts[kind] ? `${counts[kind]} ${words}` : []))
    .join(", ");

export function ChoiceView({ choice, unfolded }: { choice: Choice; unfolded?: boolean }) {
  return (
    <>
      {choice.note && <Notice tone="warning">{choice.note}</Notice>}
      <p>
        <b>{choice.agent_id}</b>. {choice.reason}
      </p>
      <Fold title="Candidates" defaultOpen={unfolded}>
        <table className="data-table candidates">
          <thead>
            <tr>
              <th>Agent</th>
              <th className="figure">Match</th>
              <th className="figure">Weight</th>
              <th className="figure">Score</th>
            </tr>
          </thead>
          <tbody>
            {choice.candidates.map(
              ({ agent_id, match, weight, score, words, meaning, outcomes, obstacle }) => (
                <tr key={agent_id} aria-current={agent_id === choice.agent_id}>
                  <th scope="row">
                    <span>{agent_id}</span>
                    <p>
                      {obstacle ||
                        [...words, ...(meaning ? [`meaning ${meaning.toFixed(2)}`] : [])].join(", ")}
                    </p>
                    <p>{describeOutcomes(outcomes)}</p>
                  </th>
                  <td className="figure">{match.toFixed(2)}</td>
                  <td className="figure">{weight.toFixed(2)}</td>
                  <td className="figure">{score.toFixed(2)}</td>
                </tr>
              ),
            )}
          </tbody>
        </table>
      </Fold>
    </>
  );
}
