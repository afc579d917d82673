import { Inbox } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { Page } from "../app/Page";
import { EmptyState } from "../ui/EmptyState";
import { Loaded } from "../ui/Loading";
import { Pager } from "../ui/Pager";
import { type Question, useInbox } from "./inbox";
import { QuestionCard } from "./QuestionCard";

const PAGE_SIZE = 20;

const placeOf = ({ run_id, task_id, part }: Question) =>
  `/runs/${run_id}/?${new URLSearchParams({ task: task_id, ...(part && { part }) })}`;

export default function InboxPage() {
  const [offset, setOffset] = useState(0);
  return (
    <Page title="Inbox">
      <Loaded query={useInbox(offset, PAGE_SIZE)}>
        {({ count, questions }) => (
          <div className="inbox stack">
            {!count && (
              <EmptyState icon={Inbox} title="Nothing is waiting for you">
                Approvals, questions from teams and tools that need your word appear here. Their runs wait for
                as long as you take.
              </EmptyState>
            )}
            {questions.map((question) => (
              <QuestionCard key={question.step_id} question={question}>
                <Link href={placeOf(question)}>
                  {question.graph_title} › {question.task_id}
                </Link>
              </QuestionCard>
            ))}
            <Pager offset={offset} size={PAGE_SIZE} count={count} onChange={setOffset} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
