import { Field, Input } from "../ui/Field";
import { parseDollars } from "./money";

/** Empty means the default. */
export function parseMoneyBudget(text: string) {
  const amount = parseDollars(text);
  if (amount === 0) throw new Error("The budget in dollars must be above zero.");
  return amount;
}

interface MoneyBudgetFieldProps {
  of: "run" | "batch";
  value: string;
  onChange: (value: string) => void;
}

export function MoneyBudgetField({ of, value, onChange }: MoneyBudgetFieldProps) {
  const hint = `The ${of} pauses once it has cost this much in all. Calls with no known price do not count.`;
  return (
    <Field label="Budget in US dollars" hint={hint}>
      <Input
        inputMode="decimal"
        placeholder="The server's default"
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}
