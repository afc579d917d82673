import { Fragment } from "react";
import { FileLink } from "../../tools/FileLink";
import { Loaded } from "../../ui/Loading";
import { RichText, Value } from "../../ui/Value";
import type { Step, TaskDetail } from "../run";
import { Facts, Section } from "./parts";
import { useStepDetail } from "./stepDetail";

type FileUse = TaskDetail["read"][number] & { deleted?: boolean };

interface ToolResult {
  text?: string;
  failed?: boolean;
  read?: FileUse[];
  wrote?: FileUse[];
}

export function FilesUsed({ read = [], wrote = [] }: Pick<ToolResult, "read" | "wrote">) {
  const links = (files: FileUse[]) =>
    files.map(({ path, version, deleted }) => (
      <Fragment key={`${version}:${path}`}>
        {deleted ? path : <FileLink path={path} version={version} />}{" "}
        <span className="muted">{deleted ? "deleted" : `version ${version}`}</span>
        {"\n"}
      </Fragment>
    ));
  const lists = Object.entries({ Read: read, Wrote: wrote }).filter(([, files]) => files.length);
  return (
    lists.length > 0 && (
      <Section title="Files">
        <Facts facts={lists.map(([name, files]) => [name, links(files)])} />
      </Section>
    )
  );
}

export function ToolStep({ step }: { step: Step }) {
  const { text, failed, read, wrote }: ToolResult = step.result ?? {};
  return (
    <>
      <Section title={`Arguments of ${step.name}`}>
        <Loaded query={useStepDetail(step)}>{({ request }) => <Value value={request.arguments} />}</Loaded>
      </Section>
      {text !== undefined && (
        <Section title={failed ? "Error" : "Result"} copy={text}>
          {text ? <RichText text={text} exact /> : <p className="muted">It returned nothing.</p>}
        </Section>
      )}
      {step.status === "interrupted" && (
        <p className="muted">It was cut off, so it may or may not have had its effect.</p>
      )}
      <FilesUsed read={read} wrote={wrote} />
    </>
  );
}
