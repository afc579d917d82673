import { StickyNote } from "lucide-react";
import { lazy, Suspense } from "react";
import { useCamera } from "../canvas/camera";
import { ALL_TYPES, TASK_TYPES, typeOf } from "../canvas/taskTypes";
import { outcomesOf, wantedOutcomes } from "../graph/branches";
import { type Connection, type Task, titleOf } from "../graph/document";
import { NOTHING } from "../graph/edits";
import { pinOf } from "../graph/pins";
import { announce } from "../ui/announcer";
import { addNextTask, connectTasks, deleteSelection } from "./actions";
import { ALL_COMMANDS, COMMANDS, isAvailable, middleOf, showKeys } from "./commands";
import { type Choice, Picker } from "./Picker";
import { ShortcutSheet } from "./ShortcutSheet";
import { SubgraphViewer } from "./SubgraphViewer";
import { revealSelection, select, selectedTask, showTask, useEditor } from "./store";

const SimulationDialog = lazy(() => import("./scheduling/SimulationDialog"));

function taskChoice(task: Task, pick: () => void): Choice {
  const { icon, byline, gist } = typeOf(task);
  const detail = [task.title && task.id, byline(task), gist(task)].filter(Boolean).join(" · ");
  return { key: `task ${task.id}`, label: titleOf(task), icon, detail, pick };
}

/** One for each port of `source` that does not lead to the task yet. */
function connectChoices(source: Task, task: Task): Choice[] {
  const wanted = wantedOutcomes(task, source.id);
  const outcomes = outcomesOf(source).filter((outcome) => !wanted.includes(outcome));
  return [...outcomes, ...(task.depends_on?.includes(source.id) ? [] : [undefined])].map((outcome) => {
    const choice = taskChoice(task, () =>
      connectTasks({ source: source.id, target: task.id }, undefined, outcome),
    );
    return outcome
      ? { ...choice, key: JSON.stringify([task.id, outcome]), label: `${choice.label}, if ${outcome}` }
      : choice;
  });
}

function places(): Choice[] {
  const { tasks, notes = [] } = useEditor.getState().document;
  return [
    ...tasks.map((task) =>
      taskChoice(task, () => {
        showTask(task.id);
        announce(`Selected ${titleOf(task)}`);
      }),
    ),
    ...notes.map(({ id, text }) => ({
      key: `note ${id}`,
      label: "Note",
      icon: StickyNote,
      detail: text,
      pick() {
        select({ notes: [id] });
        revealSelection();
      },
    })),
  ];
}

export function Overlays() {
  const camera = useCamera();
  const overlay = useEditor((state) => state.overlay);
  const { tasks } = useEditor.getState().document;
  const own = selectedTask(useEditor.getState());

  if (overlay === "simulate")
    return (
      <Suspense>
        <SimulationDialog />
      </Suspense>
    );
  if (overlay === "shortcuts") return <ShortcutSheet />;
  if (overlay === "subgraph" && own?.type === "SUBGRAPH") {
    const pin = pinOf(useEditor.getState().document, own.graph);
    return pin && <SubgraphViewer pin={pin} />;
  }
  if (overlay === "add") {
    const choices = ALL_TYPES.map((type) => {
      const { label, icon, hint } = TASK_TYPES[type];
      return { key: type, label, icon, detail: hint, pick: () => addNextTask(middleOf(camera), { type }) };
    });
    return <Picker key={overlay} title="Add" placeholder="A type of task" choices={choices} />;
  }
  if (overlay === "find")
    return <Picker key={overlay} title="Find" placeholder="Title, id, agent or prompt" choices={places()} />;
  if (overlay === "commands") {
    const commands = ALL_COMMANDS.filter(
      (command) => command !== COMMANDS.commands && isAvailable(command),
    ).map(({ label, icon, keys, run }) => ({
      key: label,
      label,
      icon,
      shortcut: showKeys(keys?.[0]),
      pick: () => run(camera),
    }));
    return (
      <Picker
        key={overlay}
        title="Commands"
        placeholder="A command or a task"
        choices={[...commands, ...places()]}
      />
    );
  }
  if (overlay === "connect" && own) {
    const choices = tasks.filter((task) => task !== own).flatMap((task) => connectChoices(own, task));
    return (
      <Picker
        key={overlay}
        title={`Connect ${titleOf(own)} to…`}
        placeholder="The task that comes after it"
        choices={choices}
      />
    );
  }
  if (overlay === "disconnect" && own) {
    const cut = (task: Task, connection: Connection) =>
      taskChoice(task, () => deleteSelection({ ...NOTHING, connections: [connection] }));
    const choices = tasks.flatMap((task) => {
      if (own.depends_on?.includes(task.id)) return cut(task, { source: task.id, target: own.id });
      return task.depends_on?.includes(own.id) ? cut(task, { source: own.id, target: task.id }) : [];
    });
    return (
      <Picker
        key={overlay}
        title={`Disconnect ${titleOf(own)} from…`}
        placeholder="A connected task"
        choices={choices}
      />
    );
  }
  return null;
}
