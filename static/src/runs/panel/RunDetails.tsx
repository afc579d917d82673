import { Link } from "wouter";
import { currentUser } from "../../app/session";
import { formatDate, formatNumber, plural } from "../../ui/format";
import { describeRunUsage } from "../facts";
import { isFileInput } from "../inputs";
import { useRun } from "../live/liveRun";
import { Facts, Section } from "./parts";
import { WhoDidWhat } from "./WhoDidWhat";

function describeInput(value: unknown) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (isFileInput(value)) return value.name;
  return String(value) || "–";
}

export function RunDetails() {
  const run = useRun();
  const inputs = Object.entries(run.inputs);
  const unmetered = run.unmetered_calls ? `\n${plural(run.unmetered_calls, "call")} reported no usage` : "";
  return (
    <div className="panel-content stack">
      <Section title="Inputs">
        {inputs.length ? (
          <Facts facts={inputs.map(([name, value]) => [name, describeInput(value)])} />
        ) : (
          <p className="muted">This graph takes none.</p>
        )}
      </Section>
      <Section title="Models">
        <Facts
          facts={Object.entries(run.models).map(([agent, { provider, model }]) => [
            agent,
            run.rehearsal && !run.replay
              ? "Rehearsal stand-in"
              : `${model} (${run.replay ? "recorded" : provider})`,
          ])}
        />
      </Section>
      <WhoDidWhat />
      <Section title="Record">
        <Facts
          facts={[
            ["Created", formatDate(run.created_at)],
            ["Finished", run.finished_at ? formatDate(run.finished_at) : "–"],
            ["Graph version", run.version],
            ["Tokens", describeRunUsage(run) + unmetered],
            ["Budget", `${formatNumber(run.budget_used)} of ${plural(run.token_budget, "token")} used`],
            ["Id", <code key="id">{run.id}</code>],
            ["Trace id", <code key="trace">{run.trace_id}</code>],
          ]}
        />
      </Section>
      <div className="row wrap">
        <Link href={`/runs/?graph=${run.graph_id}`} className="button">
          All runs of this graph
        </Link>
        {currentUser.is_superuser && (
          <a href={`/admin/runs/run/${run.id}/change/`} className="button">
            Open in the admin
          </a>
        )}
      </div>
    </div>
  );
}
