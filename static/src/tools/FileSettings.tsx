import type { Variable } from "../runs/inputs";
import { Checkbox, Field, Select } from "../ui/Field";
import { FILE_KINDS, type FileKind, useSamples } from "./tools";
import "./tools.css";

const KINDS = Object.keys(FILE_KINDS) as FileKind[];

/** The part of a variable's form that is particular to files. */
export function FileSettings(props: { variable: Variable; onChange: (patch: Partial<Variable>) => void }) {
  const { variable, onChange } = props;
  const accepted = variable.accept?.length ? variable.accept : KINDS;
  const chosen = String(variable.default_value ?? "");
  const samples = (useSamples().data ?? []).filter(({ kind }) => accepted.includes(kind));
  function toggle(kind: FileKind, on: boolean) {
    const accept = KINDS.filter((each) => (each === kind ? on : accepted.includes(each)));
    onChange({ accept: accept.length === KINDS.length ? undefined : accept });
  }
  return (
    <div className="stack">
      <fieldset className="file-kinds">
        <legend className="field-label">Takes</legend>
        {KINDS.map((kind) => (
          <Checkbox
            key={kind}
            label={`${FILE_KINDS[kind].label} (${FILE_KINDS[kind].examples})`}
            checked={accepted.includes(kind)}
            disabled={accepted.length === 1 && accepted[0] === kind}
            onChange={({ target }) => toggle(kind, target.checked)}
          />
        ))}
      </fieldset>
      <Field
        label="Default"
        hint="A prompt gets a document's text, or where a table or an archive is. Add .path for the path alone."
      >
        <Select
          value={chosen}
          onChange={({ target }) => onChange({ default_value: target.value || undefined })}
        >
          <option value="">None</option>
          {chosen && !samples.some(({ reference }) => reference === chosen) && <option>{chosen}</option>}
          {samples.map(({ reference, name }) => (
            <option key={reference} value={reference}>
              Sample: {name}
            </option>
          ))}
        </Select>
      </Field>
    </div>
  );
}
