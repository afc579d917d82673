/** What conditions and fallbacks add to the lines of a graph. */

import { useMemo } from "react";
import { outcomesOf, wantedOutcomes } from "../graph/branches";
import { connectionKey, type Task } from "../graph/document";
import { GRID, outputTop, taskBox } from "../graph/geometry";
import type { Topology } from "../graph/topology";
import { outcomeHandle } from "./OutcomePorts";

export interface Branch {
  label: string;
  handle?: string;
  /** How far below that port each of its lines starts. There is one for each outcome. */
  drops?: number[];
}

interface Lines {
  branches: [key: string, branch: Branch][];
  /** `foot` is how far the task's card reaches below its output. */
  fallbacks: { source: string; target: string; foot: number }[];
}

function linesOf(tasks: readonly Task[], { numbers }: Topology): Lines {
  const lines: Lines = { branches: [], fallbacks: [] };
  for (const task of tasks) {
    if (task.fallback && numbers.has(task.fallback))
      lines.fallbacks.push({
        source: task.id,
        target: task.fallback,
        foot: taskBox(task).height - outputTop(task),
      });
    for (const source in task.when) {
      const [wanted, outcomes] = [wantedOutcomes(task, source), outcomesOf(tasks[numbers.get(source) ?? -1])];
      const rows = wanted.map((outcome) => outcomes.indexOf(outcome)).filter((row) => row >= 0);
      const [first] = rows;
      const ports = first !== undefined && {
        handle: outcomeHandle(first),
        drops: rows.map((row) => (row - first) * GRID),
      };
      lines.branches.push([
        connectionKey({ source, target: task.id }),
        { label: wanted.join(", "), ...ports },
      ]);
    }
  }
  return lines;
}

/** Compared by value, so that typing redraws no line. */
export function useBranchLines(tasks: readonly Task[], topology: Topology) {
  const text = useMemo(() => JSON.stringify(linesOf(tasks, topology)), [tasks, topology]);
  return useMemo(() => {
    const { branches, fallbacks } = JSON.parse(text) as Lines;
    return { branches: new Map(branches), fallbacks };
  }, [text]);
}
