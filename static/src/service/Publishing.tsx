import { useMutation } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { refresh, useGet } from "../api/queries";
import type { Schemas } from "../api/types";
import { autosave } from "../editor/saving/session";
import { Grants } from "../tools/Grants";
import { Button } from "../ui/Button";
import { Field, Input } from "../ui/Field";
import { Notice } from "../ui/Notice";
import { TimeAgo } from "../ui/TimeAgo";
import { toast, toastError } from "../ui/toasts";
import { publicationPath, type Service } from "./service";

export function PublishedGrants({ graphId, version }: { graphId: string; version: number }) {
  const document = useGet<Schemas["Version"]>(`graphs/${graphId}/versions/${version}/`).data?.document;
  return document && <Grants key={version} graphId={graphId} document={document} />;
}

export function Publishing(props: { graphId: string; service: Service; mayEdit: boolean }) {
  const { graphId, service, mayEdit } = props;
  const { published, draft_differs: differs } = service;
  const path = publicationPath(graphId);
  const [name, setName] = useState(service.name);
  const publish = useMutation({
    async mutationFn(version?: number) {
      await autosave.flush();
      await api.put(path, { name: name.trim(), version });
      await refresh(path);
    },
  });
  async function unpublish() {
    await api.delete(path);
    await refresh(path);
    const before = { name: service.name, version: published?.version };
    const run = () => api.put(path, before).then(() => refresh(path), toastError);
    toast("Unpublished. Callers are refused, and schedules start nothing.", {
      action: { label: "Undo", run },
    });
  }

  const isRenamed = Boolean(published) && name.trim() !== service.name;
  const isOfName = publish.error?.code === "name_taken" || publish.error?.problems[0]?.field === "name";
  return (
    <>
      {published ? (
        <Notice tone={differs ? "warning" : "success"}>
          Version {published.version} was published by {published.published_by}{" "}
          <TimeAgo time={published.published_at} />.{" "}
          {differs ? "The draft has changes that callers do not get." : "The draft is the same."}
        </Notice>
      ) : (
        <Notice>
          Not published. Publish it to call it over REST, from any OpenAI or MCP client, or on a schedule.
        </Notice>
      )}
      {mayEdit && (
        <form
          className="row publishing"
          onSubmit={(event) => {
            event.preventDefault();
            publish.mutate(isRenamed ? published?.version : undefined);
          }}
        >
          <Field label="Name, as a model and as a tool" error={isOfName && publish.error?.message}>
            <Input value={name} spellCheck={false} onChange={({ target }) => setName(target.value)} />
          </Field>
          {(!published || differs || isRenamed) && (
            <Button type="submit" variant="primary" icon={Upload} busy={publish.isPending}>
              {isRenamed ? "Rename" : published ? "Publish changes" : "Publish"}
            </Button>
          )}
          {published && <Button onClick={() => unpublish().catch(toastError)}>Unpublish</Button>}
        </form>
      )}
      {publish.error && !isOfName && <Notice tone="danger">{publish.error.message}</Notice>}
    </>
  );
}
