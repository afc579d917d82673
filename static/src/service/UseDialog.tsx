import { type ReactNode, useState } from "react";
import { may } from "../people/access";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loading";
import { Tabs } from "../ui/Tabs";
import { PublishedGrants, Publishing } from "./Publishing";
import { Schedules } from "./Schedules";
import { type Service, useService } from "./service";
import { chatSnippets, eventSnippets, mcpSnippets, restSnippets, type Snippets } from "./snippets";

function MessageMapping({ variables, message_variable: message }: Service) {
  const has = (name: string) =>
    variables.some((each) => each.name === name && /text/.test(each.type ?? "text"));
  const place = (name: string) =>
    has(name) ? (
      <>
        fill <code>{name}</code>
      </>
    ) : (
      <>
        are put before it, unless you add an input named <code>{name}</code>
      </>
    );
  if (!message) return "This graph has no text input for the last message, so it ignores what is said.";
  return (
    <>
      The last message fills <code>{message}</code>. Earlier turns {place("history")}. System messages{" "}
      {place("system")}.
    </>
  );
}

function WaysIn({ graphId, service, mayEdit }: { graphId: string; service: Service; mayEdit: boolean }) {
  const [chosen, choose] = useState("curl");
  const target = { ...service, graphId, origin: location.origin };
  function way(id: string, label: string, snippets: Snippets, about: ReactNode) {
    const language = chosen in snippets ? chosen : "curl";
    const code = snippets[language] ?? "";
    const content = (
      <div className="stack">
        <p>{about}</p>
        <div className="row">
          {Object.keys(snippets).map((each) => (
            <Button
              key={each}
              size="small"
              variant={each === language ? undefined : "ghost"}
              aria-pressed={each === language}
              onClick={() => choose(each)}
            >
              {each}
            </Button>
          ))}
          <div className="grow" />
          <CopyButton text={code} label="Copy the snippet" />
        </div>
        <pre className="verbatim">{code}</pre>
        <p className="small muted">
          Set <code>SWARM_TOKEN</code> to an API token from <a href="/account/">your account</a>. Every route
          is in the <a href="/api/docs/">API reference</a>.
        </p>
      </div>
    );
    return { id, label, content };
  }
  const tabs = [
    way(
      "rest",
      "REST",
      restSnippets(target),
      "Starts a run and waits for it. Sent again with the same key, it starts no second run.",
    ),
    way(
      "events",
      "Events",
      eventSnippets(target),
      "Starts a run and follows it. After a break, Last-Event-ID goes on where you were.",
    ),
    way("chat", "OpenAI client", chatSnippets(target), <MessageMapping {...service} />),
    way(
      "mcp",
      "MCP",
      mcpSnippets(target),
      "Each published graph is a tool, with its inputs as arguments and its description as the tool's.",
    ),
    {
      id: "schedules",
      label: "Schedules",
      content: <Schedules graphId={graphId} service={service} mayEdit={mayEdit} />,
    },
  ];
  return <Tabs label="Ways in" tabs={tabs} />;
}

export default function UseDialog({ graphId, onClose }: { graphId: string; onClose: () => void }) {
  const query = useService(graphId);
  const access = query.data?.access ?? undefined;
  const mayEdit = may({ access }, "edit");
  return (
    <Dialog
      wide
      title="Use this graph"
      description="Callers get the published version, whatever you then change here. Pins and breakpoints never apply."
      onClose={onClose}
    >
      <Loaded query={query}>
        {(service) => (
          <div className="stack use-panel">
            <Publishing graphId={graphId} service={service} mayEdit={mayEdit} />
            {service.published && access === "own" && (
              <PublishedGrants graphId={graphId} version={service.published.version} />
            )}
            {service.published && <WaysIn graphId={graphId} service={service} mayEdit={mayEdit} />}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
