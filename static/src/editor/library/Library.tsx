import "./library.css";
import { GripVertical, Pencil, Plus, Trash2, UserCheck } from "lucide-react";
import { type RefObject, useState } from "react";
import { useCamera } from "../../canvas/camera";
import type { Agent } from "../../graph/document";
import { AgentRecord } from "../../routing/AgentRecord";
import { IconButton } from "../../ui/Button";
import { SearchInput } from "../../ui/Field";
import { Fold } from "../../ui/Fold";
import { Loaded } from "../../ui/Loading";
import { toast, toastError } from "../../ui/toasts";
import { addNextTask } from "../actions";
import { middleOf } from "../commands";
import { focusCanvas } from "../focus";
import { draggableTask } from "../gestures/dropping";
import { selectedTask, useEditor } from "../store";
import { CardDialog } from "./CardDialog";
import {
  assignAgent,
  type Card,
  deleteCard,
  FACT_KEYS,
  FACTS,
  nameOf,
  saveCard,
  takesAgent,
  useCards,
} from "./cards";
import { useDropOnTask } from "./useDropOnTask";

function CardItem({ card, dragged }: { card: Card; dragged: RefObject<Agent | null> }) {
  const { agent } = card;
  const name = nameOf(card);
  const camera = useCamera();
  const taskId = useEditor((state) =>
    takesAgent(selectedTask(state)) ? state.selection.tasks[0] : undefined,
  );
  const [editing, setEditing] = useState(false);
  const facts = [
    ...FACT_KEYS.slice(1).map((key) => [FACTS[key], card[key]]),
    ["Tools", agent.tools?.join(", ") || "None"],
    ["Model", agent.model],
    ["System prompt", agent.system_prompt],
  ];

  function add() {
    addNextTask(middleOf(camera), { agent });
    focusCanvas();
  }
  async function remove() {
    await deleteCard(card);
    toast(`Deleted the card “${name}”.`, {
      action: { label: "Undo", run: () => saveCard({ ...card, id: null }).catch(toastError) },
    });
  }

  return (
    <li
      className="agent-card"
      {...draggableTask({ agent })}
      onDragStartCapture={() => Object.assign(dragged, { current: agent })}
    >
      <div className="row">
        <GripVertical size={14} className="muted" aria-hidden />
        <b className="truncate grow">{name}</b>
        {card.id && (
          <IconButton
            size="small"
            icon={Pencil}
            label={`Edit the card ${name}`}
            onClick={() => setEditing(true)}
          />
        )}
        {card.id && (
          <IconButton
            size="small"
            icon={Trash2}
            label={`Delete the card ${name}`}
            onClick={() => remove().catch(toastError)}
          />
        )}
        {taskId && (
          <IconButton
            size="small"
            icon={UserCheck}
            label={`Use ${name} for ${taskId}`}
            onClick={() => assignAgent(taskId, agent)}
          />
        )}
        <IconButton size="small" icon={Plus} label={`Add a task for ${name}`} onClick={add} />
      </div>
      {card.when_to_use && <p className="small muted">{card.when_to_use}</p>}
      <AgentRecord agentId={agent.id} />
      <Fold title="Details">
        <dl className="small">
          {facts.map(
            ([term, text]) =>
              text && (
                <div key={term}>
                  <dt>{term}</dt>
                  <dd>{text}</dd>
                </div>
              ),
          )}
        </dl>
      </Fold>
      {editing && <CardDialog card={card} onClose={() => setEditing(false)} />}
    </li>
  );
}

export function Library() {
  const cards = useCards();
  const dragged = useDropOnTask();
  const [search, setSearch] = useState("");
  const matches = (card: Card) =>
    [nameOf(card), ...FACT_KEYS.map((key) => card[key])]
      .join(" ")
      .toLowerCase()
      .includes(search.trim().toLowerCase());
  return (
    <div className="stack panel-body">
      <p className="small muted">
        Drag a card onto the canvas for a new task, or onto a task to be its agent. Save your own from Agents.
      </p>
      <SearchInput
        label="Search the library"
        value={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <Loaded query={cards}>
        {(all) =>
          all.some(matches) ? (
            <ul className="plain-list stack agent-cards" aria-label="Agent cards">
              {all.filter(matches).map((card) => (
                <CardItem key={card.id ?? `built-in ${card.agent.id}`} card={card} dragged={dragged} />
              ))}
            </ul>
          ) : (
            <p className="muted">No card matches. Try fewer words.</p>
          )
        }
      </Loaded>
    </div>
  );
}
