import type { ApiError } from "../api/client";
import { Field, Input } from "../ui/Field";

export const PASSWORD_RULES = "At least 10 characters, and not a common one.";

export const problemWith = (field: string, error: ApiError | null) =>
  error?.problems.find((problem) => problem.field === field)?.message;

interface PasswordFieldProps {
  label: string;
  hint?: string;
  error?: string;
  isCurrent?: boolean;
  value: string;
  onChange(value: string): void;
}

export function PasswordField({ label, hint, error, isCurrent, value, onChange }: PasswordFieldProps) {
  return (
    <Field {...{ label, hint, error }}>
      <Input
        type="password"
        autoComplete={isCurrent ? "current-password" : "new-password"}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}
