import type { ReactNode } from "react";
import { AnswerView } from "./AnswerView";
import { DebateView } from "./DebateView";
import { ApprovalView, CheckView, ConditionView, ResultView, ToolView } from "./decisionViews";
import { PassesView, VotesView } from "./loopViews";
import { MapView } from "./MapView";
import { PlannerView } from "./PlannerView";
import type { Form } from "./place";
import { SubgraphView } from "./SubgraphView";
import { TeamView } from "./TeamView";

interface WorkView {
  label: string;
  /** Each takes the definition of its own type, which is the only kind that `locate` pairs it with. */
  View: (props: never) => ReactNode;
  /** Takes most of the window, unless the reader narrows it. */
  wide?: boolean;
}

/** How each form of work shows itself. */
export const VIEWS: Record<Form, WorkView> = {
  SINGLE: { label: "Answer", View: AnswerView },
  DELIBERATION: { label: "Debate", View: DebateView, wide: true },
  TEAM: { label: "Team", View: TeamView, wide: true },
  SUBGRAPH: { label: "Subgraph", View: SubgraphView, wide: true },
  PLANNER: { label: "Plan", View: PlannerView },
  CONDITION: { label: "Decision", View: ConditionView },
  CHECK: { label: "Check", View: CheckView },
  APPROVAL: { label: "Approval", View: ApprovalView },
  TEMPLATE: { label: "Result", View: ResultView },
  TOOL: { label: "Tool", View: ToolView },
  map: { label: "Items", View: MapView },
  repeat: { label: "Passes", View: PassesView },
  votes: { label: "Votes", View: VotesView },
};
