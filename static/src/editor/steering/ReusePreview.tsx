import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { Schemas } from "../../api/types";
import { titleOf } from "../../graph/document";
import { someNames } from "../../steering/names";
import { describeSaving } from "../../steering/saving";
import { formatNumber } from "../../ui/format";
import { Loaded } from "../../ui/Loading";
import { useSettled } from "../../ui/useSettled";
import { askForChanges, type Outlook } from "./forecast";

const MOST_EXPLAINED = 5;
const MOST_NAMED = 12;
const GROUPS: [Outlook["verdict"], string][] = [
  ["stale", "Runs again"],
  ["asks", "Asks again"],
  ["depends", "May be reused"],
  ["pinned", "Pinned"],
  ["reused", "Reused"],
  ["skipped", "Skipped again"],
];

type Member = Outlook & { title: string };

function Members({ members }: { members: Member[] }) {
  if (!["stale", "depends"].includes(members[0]?.verdict ?? ""))
    return someNames(
      members.map(({ title }) => title),
      MOST_NAMED,
    );
  return (
    <ul className="plain-list">
      {members.slice(0, MOST_EXPLAINED).map(({ title, reason }, place) => (
        <li key={place}>
          {title} <span className="muted">{reason}</span>
        </li>
      ))}
      {members.length > MOST_EXPLAINED && (
        <li className="muted">and {formatNumber(members.length - MOST_EXPLAINED)} more</li>
      )}
    </ul>
  );
}

type ReusePreviewProps = Schemas["ChangesRequestRequest"] & { graphId: string };

/** What a run would reuse and save, with the inputs as they are being typed. */
export function ReusePreview({ graphId, document, ...options }: ReusePreviewProps) {
  const settled = useSettled(JSON.stringify(options));
  const changes = useQuery({
    queryKey: ["changes", graphId, settled],
    queryFn: ({ signal }) => askForChanges(graphId, { document, ...JSON.parse(settled) }, signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <section className="reuse-preview stack" aria-label="What is reused">
      <Loaded query={changes}>
        {({ forecast, rehearsal }) => {
          const outlooks = new Map(Object.entries(forecast?.tasks ?? {}));
          const tasks = document.tasks.map(
            (task) => ({ ...outlooks.get(task.id), title: titleOf(task) }) as Member,
          );
          return (
            <>
              <dl>
                {GROUPS.map(([verdict, heading]) => {
                  const members = tasks.filter((task) => task.verdict === verdict);
                  return (
                    members.length > 0 && (
                      <div key={verdict}>
                        <dt>
                          <span className="badge" data-tag={verdict}>
                            {heading}: {formatNumber(members.length)}
                          </span>
                        </dt>
                        <dd>
                          <Members members={members} />
                        </dd>
                      </div>
                    )
                  );
                })}
              </dl>
              {!rehearsal && forecast && Boolean(forecast.saving.calls) && (
                <p>
                  <b>Saves {describeSaving(forecast.saving)}.</b>
                </p>
              )}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
