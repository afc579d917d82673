import { Plus, Trash2 } from "lucide-react";
import { FileSettings } from "../../tools/FileSettings";
import { Button } from "../../ui/Button";
import { Checkbox, Field, Input, Select } from "../../ui/Field";
import { useProblems } from "../problems/checking";
import { spell } from "../prompts/names";
import { useEditor } from "../store";
import { Entry } from "./Entry";
import { Keyed, LinesField, NameField } from "./fields";
import { focusField, showPanel } from "./panel";
import { addVariable, freeName, removeVariable, rename, updateVariable, type Variable } from "./parts";
import { ValueField } from "./ValueField";

type Type = NonNullable<Variable["type"]>;

const TYPES: Record<string, string> = {
  text: "Text",
  long_text: "Long text",
  number: "Number",
  boolean: "Yes or no",
  choice: "Choice",
  file: "File",
} satisfies Partial<Record<Type, string>>;

function VariableEntry({ variable }: { variable: Variable }) {
  const { name, type = "text" } = variable;
  const problems = useProblems((problem) => problem.variable === name);
  const update = (patch: Partial<Variable>) => updateVariable(name, patch);
  function retype(chosen: Type) {
    const keepsDefault = [type, chosen].every((each) => each.endsWith("text"));
    update({
      type: chosen,
      choices: undefined,
      accept: undefined,
      default_value: keepsDefault ? variable.default_value : undefined,
    });
  }
  return (
    <Entry
      name={name}
      detail={`${TYPES[type] ?? type}${variable.required ? ", required" : ""}`}
      faulty={problems.length > 0}
    >
      <div className="field-pair">
        <Keyed field="id" problems={problems}>
          <NameField
            label="Name"
            value={name}
            onCommit={(next) => rename({ part: "variable", old: name, new: next })}
          />
        </Keyed>
        <Field label="Type">
          <Select value={type} onChange={({ target }) => retype(target.value as Type)}>
            {Object.entries(TYPES).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <Field label="Description" hint="Shown to whoever starts a run.">
        <Input
          dir="auto"
          value={variable.description ?? ""}
          onChange={({ target }) => update({ description: target.value })}
        />
      </Field>
      {type === "choice" && (
        <Keyed field="choices" problems={problems}>
          <LinesField label="Choices" value={variable.choices} onChange={(choices) => update({ choices })} />
        </Keyed>
      )}
      <Keyed field="default_value" problems={problems}>
        {type === "file" ? (
          <FileSettings variable={variable} onChange={update} />
        ) : (
          <ValueField
            label="Default"
            variable={variable}
            value={variable.default_value}
            onChange={(default_value) => update({ default_value })}
          />
        )}
      </Keyed>
      <Checkbox
        label="Required"
        checked={variable.required ?? false}
        onChange={({ target }) => update({ required: target.checked || undefined })}
      />
      <div className="row">
        <span className="small muted grow truncate">
          In a prompt: <code>{`{{ ${spell(name, "inputs")} }}`}</code>
        </span>
        <Button size="small" variant="danger" icon={Trash2} onClick={() => removeVariable(name)}>
          Delete
        </Button>
      </div>
    </Entry>
  );
}

export function Variables() {
  const variables = useEditor((state) => state.document.variables) ?? [];
  function add() {
    const name = freeName("input_1");
    addVariable(name);
    showPanel("inputs", name);
    focusField("id");
  }
  return (
    <>
      <div className="row panel-head">
        <p className="small muted grow">Each run asks for these, and any prompt can use them.</p>
        <Button size="small" icon={Plus} onClick={add}>
          New input
        </Button>
      </div>
      <ul className="plain-list">
        {variables.map((variable, n) => (
          // Keyed by place, so that a rename keeps the form, and with it the focus.
          <VariableEntry key={n} variable={variable} />
        ))}
      </ul>
    </>
  );
}
