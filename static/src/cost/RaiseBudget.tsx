import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { BudgetField, parseBudget } from "../runs/BudgetField";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { formatNumber } from "../ui/format";
import { Notice } from "../ui/Notice";
import { MoneyBudgetField, parseMoneyBudget } from "./MoneyBudgetField";
import { formatDollars } from "./money";

interface RaiseBudgetProps {
  of: "run" | "batch";
  reason: string;
  /** What has been used of each budget that is spent. */
  tokens?: number;
  dollars?: number;
  onRaise: (budgets: { token_budget?: number; usd_budget?: number }) => void;
  onClose: () => void;
}

export function RaiseBudget({ of, reason, tokens, dollars, onRaise, onClose }: RaiseBudgetProps) {
  const [tokenText, setTokenText] = useState(tokens ? formatNumber(2 * tokens) : "");
  const [dollarText, setDollarText] = useState(dollars ? formatDollars(2 * dollars).slice(1) : "");
  const raise = useMutation({
    mutationFn: async () =>
      onRaise({
        ...(tokens && { token_budget: parseBudget(tokenText) }),
        ...(dollars && { usd_budget: parseMoneyBudget(dollarText) }),
      }),
  });
  return (
    <Dialog
      title="Raise the budget"
      description={reason}
      onClose={onClose}
      onSubmit={raise.mutate}
      footer={
        <Button type="submit" variant="primary">
          Raise and resume
        </Button>
      }
    >
      {tokens && <BudgetField value={tokenText} onChange={setTokenText} />}
      {dollars && <MoneyBudgetField of={of} value={dollarText} onChange={setDollarText} />}
      {raise.error && <Notice tone="danger">{raise.error.message}</Notice>}
    </Dialog>
  );
}
