import { useMutation } from "@tanstack/react-query";
import { Plus, Wrench } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import { Page } from "../app/Page";
import { currentUser } from "../app/session";
import { Button } from "../ui/Button";
import { ConnectionRow } from "../ui/ConnectionRow";
import { EmptyState } from "../ui/EmptyState";
import { Fold } from "../ui/Fold";
import { plural } from "../ui/format";
import { Loaded } from "../ui/Loading";
import { Notice } from "../ui/Notice";
import { toastError } from "../ui/toasts";
import { ToolList } from "./ToolList";
import { ToolServerDialog } from "./ToolServerDialog";
import { KINDS, TOOL_SERVERS, type ToolServer } from "./toolServers";
import "./toolServers.css";

function ServerRow({ server }: { server: ToolServer }) {
  const [isEditing, setEditing] = useState(false);
  const { id, name, kind, address, secret_names, tools } = server;
  const path = `${TOOL_SERVERS}${id}/`;
  const onSuccess = () => refresh("tool");
  // Saving it as it stands contacts it and takes its list of tools afresh.
  const secrets = Object.fromEntries(secret_names.map((secret) => [secret, null]));
  const test = useMutation({ mutationFn: () => api.put(path, { name, kind, address, secrets }), onSuccess });
  const remove = useMutation({ mutationFn: () => api.delete(path), onSuccess, onError: toastError });
  const edit = () => {
    test.reset();
    setEditing(true);
  };

  return (
    <ConnectionRow
      name={name}
      badges={<span className="badge">{KINDS[kind].label}</span>}
      facts={[address, ...secret_names.map((each) => `${each} set`)]}
      test={test}
      menu={{
        onEdit: edit,
        remove,
        removalWarning: "Its secrets are erased, and agents cannot use its tools until you add it again.",
      }}
    >
      {test.isSuccess && <Notice tone="success">It works, and its list of tools is up to date.</Notice>}
      {test.error && (
        <div className="server-verdict">
          <Notice tone="danger">{test.error.message}</Notice>
        </div>
      )}
      <Fold title={plural(tools.length, "tool")}>
        <ToolList tools={tools} />
      </Fold>
      {isEditing && <ToolServerDialog saved={server} onClose={() => setEditing(false)} />}
    </ConnectionRow>
  );
}

export default function ToolServersPage() {
  const servers = useGet<ToolServer[]>(TOOL_SERVERS, { enabled: currentUser.is_staff });
  const [isAdding, setAdding] = useState(false);
  if (!currentUser.is_staff) {
    return (
      <Page title="Tool servers">
        <EmptyState icon={Wrench} title="Staff set up tool servers">
          Ask an administrator to add one. Its tools then show in each agent's list of tools.
        </EmptyState>
      </Page>
    );
  }
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add server
    </Button>
  );

  return (
    <Page title="Tool servers" actions={add}>
      <Loaded query={servers}>
        {(list) =>
          list.length ? (
            <section className="stack">
              <ul className="card-list plain-list">
                {list.map((server) => (
                  <ServerRow key={server.id} server={server} />
                ))}
              </ul>
              <p className="muted small">
                Choose these tools for an agent in the editor. A graph only names them, and asks for
                permission on its first run.
              </p>
            </section>
          ) : (
            <EmptyState icon={Wrench} title="No tool server is set up" actions={add}>
              Add an MCP server to give agents more tools, such as a browser, or a SearXNG server to let them
              search the web.
            </EmptyState>
          )
        }
      </Loaded>
      {isAdding && <ToolServerDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
