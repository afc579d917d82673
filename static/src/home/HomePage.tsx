import { useMutation } from "@tanstack/react-query";
import { FileUp, Plus } from "lucide-react";
import { useLocation } from "wouter";
import { Page } from "../app/Page";
import { DescribeNewGraph } from "../describing/DescribeNewGraph";
import { FileImport } from "../editor/files/FileImport";
import { chooseFile } from "../editor/files/importing";
import { UNTITLED } from "../graph/naming";
import { useProviders } from "../providers/providers";
import { editorPath } from "../runs/run";
import { Button } from "../ui/Button";
import { toastError } from "../ui/toasts";
import { Gallery } from "./Gallery";
import { GraphList } from "./GraphList";
import { createGraph } from "./graphs";
import { Welcome } from "./Welcome";
import "./home.css";

export default function HomePage() {
  const [, navigate] = useLocation();
  const providers = useProviders();
  const create = useMutation({
    mutationFn: createGraph,
    onSuccess: (graph) => navigate(editorPath(graph.id)),
    onError: toastError,
  });
  const actions = (
    <>
      <Button icon={FileUp} onClick={chooseFile}>
        Import
      </Button>
      <Button
        variant="primary"
        icon={Plus}
        disabled={create.isPending}
        onClick={() => create.mutate({ name: "untitled", title: UNTITLED, tasks: [] })}
      >
        New graph
      </Button>
    </>
  );
  return (
    <Page title="Graphs" actions={actions}>
      {providers.data && (providers.data.length ? <DescribeNewGraph /> : <Welcome />)}
      <GraphList />
      <Gallery disabled={create.isPending} onChoose={create.mutate} />
      <FileImport />
    </Page>
  );
}
