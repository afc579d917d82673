import { Field, Input } from "../ui/Field";

/** The number typed, which may have separators between thousands. Empty means the default. */
export function parseBudget(text: string) {
  const digits = text.replace(/[\s,_]/g, "");
  if (!digits) return undefined;
  if (!/^0*[1-9]\d*$/.test(digits)) throw new Error("The token budget must be a whole number above zero.");
  return Number(digits);
}

interface BudgetFieldProps {
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
}

export function BudgetField({ onChange, ...rest }: BudgetFieldProps) {
  return (
    <Field label="Token budget" hint="The run pauses once it has used this many tokens in all.">
      <Input inputMode="numeric" onChange={(event) => onChange(event.target.value)} {...rest} />
    </Field>
  );
}
