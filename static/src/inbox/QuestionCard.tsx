import { useMutation } from "@tanstack/react-query";
import { Check, Hand, Pencil, X } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/client";
import { refresh } from "../api/queries";
import { currentUser } from "../app/session";
import { runPath } from "../runs/run";
import { announce } from "../ui/announcer";
import { Button } from "../ui/Button";
import { Field, Textarea } from "../ui/Field";
import { Markdown } from "../ui/Markdown";
import { Notice } from "../ui/Notice";
import { TimeAgo } from "../ui/TimeAgo";
import { toastError } from "../ui/toasts";
import { RichText } from "../ui/Value";
import type { Question } from "./inbox";
import { useUnsent } from "./unsent";
import "./inbox.css";

const HEADINGS = {
  approval: "Approval",
  leader: "A question from the team's leader",
  tool: "Permission to use a tool",
  repeat: "An interrupted tool",
};

interface Reply {
  option?: string;
  text?: string;
}

interface AnswerProps {
  question: Question;
  send: (reply: Reply) => void;
}

interface WritingProps {
  question: Question;
  label: string;
  action: string;
  start?: string;
  optional?: boolean;
  onSend: (text: string) => void;
  onCancel?: () => void;
}

function Writing({ question, label, action, start = "", optional, onSend, onCancel }: WritingProps) {
  const { text = start, write } = useUnsent(question);
  return (
    <>
      <Field label={label}>
        <Textarea
          rows={start ? 8 : 3}
          value={text}
          autoFocus={Boolean(onCancel)}
          onChange={({ target }) => write(target.value)}
        />
      </Field>
      <div className="row wrap">
        <Button variant="primary" disabled={!optional && !text.trim()} onClick={() => onSend(text)}>
          {action}
        </Button>
        {onCancel && <Button onClick={onCancel}>Back</Button>}
      </div>
    </>
  );
}

function Approval({ question, send }: AnswerProps) {
  const { detail } = question;
  const { option, choose } = useUnsent(question);
  const writing = { question, onSend: (text: string) => send({ option, text }), onCancel: () => choose("") };
  if (option === "edit")
    return <Writing label="Your version" action="Approve my version" start={detail} {...writing} />;
  return (
    <>
      {detail && (
        <div className="question-subject">
          <RichText text={detail ?? ""} />
        </div>
      )}
      {option === "reject" ? (
        <Writing label="Why? (optional)" action="Reject" optional {...writing} />
      ) : (
        <div className="row wrap">
          <Button variant="primary" icon={Check} onClick={() => send({ option: "approve" })}>
            Approve
          </Button>
          <Button icon={Pencil} onClick={() => choose("edit")}>
            Edit
          </Button>
          <Button variant="danger" icon={X} onClick={() => choose("reject")}>
            Reject…
          </Button>
        </div>
      )}
    </>
  );
}

/** The first option lets the tool run, and the second does not. */
function Consent({ question, send }: AnswerProps) {
  const { detail = "", options: [yes, no] = [], staff_only } = question;
  const { option, choose } = useUnsent(question);
  return (
    <>
      <RichText text={detail} exact />
      {option ? (
        <Writing
          question={question}
          label="What should the agent be told? (optional)"
          action={no ?? ""}
          optional
          onSend={(text) => send({ option: no, text })}
          onCancel={() => choose("")}
        />
      ) : (
        <div className="row wrap">
          {staff_only && !currentUser.is_staff ? (
            <span className="muted small">Only staff may allow this.</span>
          ) : (
            <Button variant="primary" icon={Check} onClick={() => send({ option: yes })}>
              {yes}
            </Button>
          )}
          <Button icon={X} onClick={() => choose("refuse")}>
            {no}…
          </Button>
        </div>
      )}
    </>
  );
}

function FreeAnswer({ question, send }: AnswerProps) {
  return <Writing question={question} label="Your answer" action="Send" onSend={(text) => send({ text })} />;
}

const ANSWERS = { approval: Approval, leader: FreeAnswer, tool: Consent, repeat: Consent };

function Unanswerable({ question: { detail, topic } }: AnswerProps) {
  return (
    <>
      {detail && <RichText text={detail} exact={topic !== "approval"} />}
      <p className="muted small">Someone who may run this graph can answer.</p>
    </>
  );
}

interface QuestionCardProps {
  question: Question;
  readOnly?: boolean;
  children?: ReactNode;
}

/** A question with the means to answer it. `children` say where it comes from. */
export function QuestionCard({ question, readOnly, children }: QuestionCardProps) {
  const { topic, text, run_id, step_id, asked_at } = question;
  const { forget } = useUnsent(question);
  const answer = useMutation({
    mutationFn: (reply: Reply) => api.post(runPath(run_id, `steps/${step_id}/answer`), reply),
    onSuccess: () => {
      forget();
      announce("Your answer was sent");
    },
    // If someone else has answered, this card is about to go, and its error with it.
    onError: (error) => error.status === 409 && toastError(error),
    onSettled: () => refresh("inbox/"),
  });
  const Answer = readOnly ? Unanswerable : ANSWERS[topic];
  return (
    <fieldset
      className="question stack"
      aria-label={HEADINGS[topic]}
      disabled={answer.isPending || answer.isSuccess}
    >
      <div className="row wrap small">
        <b className="question-topic row">
          <Hand size={13} aria-hidden />
          {HEADINGS[topic]}
        </b>
        <span className="grow">{children}</span>
        <span className="muted">
          <TimeAgo time={asked_at} />
        </span>
      </div>
      <div className="question-text">
        {topic === "approval" || topic === "leader" ? <Markdown text={text} /> : text}
      </div>
      <Answer question={question} send={answer.mutate} />
      {answer.error && answer.error.status !== 409 && <Notice tone="danger">{answer.error.message}</Notice>}
    </fieldset>
  );
}
