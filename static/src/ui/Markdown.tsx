import { type ComponentType, createContext, memo, type ReactNode, use } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { CrashBoundary } from "./CrashBoundary";
import { isQuickToParse } from "./markdownLimits";

const PLUGINS = [remarkGfm];

export interface LocalTargetProps {
  address: string;
  isImage?: boolean;
  children: ReactNode;
}

/** Draws the links and images that name a path rather than a host, where a page has files of its own. */
export const LocalTarget = createContext<ComponentType<LocalTargetProps> | null>(null);

function Target(props: LocalTargetProps) {
  const { address, isImage, children } = props;
  const Local = use(LocalTarget);
  if (Local && /^(?![a-z]+:|\/\/|#)./i.test(address)) return <Local {...props} />;
  // Loading an image would send its address, and whatever a model wrote into it, to another host.
  const label = isImage ? `[image: ${children}]` : children;
  return address ? (
    <a href={address} target="_blank" rel="noreferrer nofollow">
      {label}
    </a>
  ) : (
    label
  );
}

const COMPONENTS: Components = {
  a: ({ href = "", children }) => <Target address={href}>{children}</Target>,
  img: ({ src = "", alt }) => (
    <Target address={src} isImage>
      {alt || src}
    </Target>
  ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
  // A wide table scrolls, which the keyboard can do only if it takes focus.
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  td: ({ children, style }) => (
    <td style={style}>
      <div>{children}</div>
    </td>
  ),
};

/** Untrusted text as Markdown. HTML in it stays text, and so does all of a text too long or too deeply nested. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  const plain = <pre className="verbatim">{text}</pre>;
  if (!isQuickToParse(text)) return plain;
  return (
    <CrashBoundary fallback={plain}>
      <div className="markdown">
        <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
          {text}
        </ReactMarkdown>
      </div>
    </CrashBoundary>
  );
});
