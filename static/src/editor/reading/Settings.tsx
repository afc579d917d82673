import { Value, Verbatim } from "../../ui/Value";

const LABELS: Record<string, string> = {
  agent_id: "Agent",
  depends_on: "Comes after",
  prompt_template: "Prompt",
  default_value: "Default",
  max_concurrency: "Model calls at once",
  output: "Result",
};
const TEMPLATES = /prompt|template|expression|^output$/;

const labelOf = (key: string) =>
  LABELS[key] ?? key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");

function Setting({ name, value }: { name: string; value: unknown }) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "string" && TEMPLATES.test(name)) return <Verbatim text={value} />;
  if (Array.isArray(value) && value.every((each) => typeof each === "string")) return value.join(", ");
  return typeof value === "object" ? <Value value={value} /> : String(value);
}

/** All that a task, an agent, an input or a graph sets, whatever its type. */
export function Settings({ of, without }: { of: object; without: string[] }) {
  const set = Object.entries(of).filter(
    ([name, value]) => !without.includes(name) && value != null && value.length !== 0,
  );
  return (
    <dl className="stack reading-fields">
      {set.map(([name, value]) => (
        <div key={name}>
          <dt className="field-label">{labelOf(name)}</dt>
          <dd dir="auto">
            <Setting name={name} value={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
