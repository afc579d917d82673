import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { CrashBoundary } from "./CrashBoundary";
import { isQuickToParse } from "./markdownLimits";

const PLUGINS = [remarkGfm];

const Link: Components["a"] = ({ href, children }) =>
  href ? (
    <a href={href} target="_blank" rel="noreferrer nofollow">
      {children}
    </a>
  ) : (
    children
  );

const COMPONENTS: Components = {
  a: Link,
  // Loading an image would send its address, and whatever a model wrote into it, to another host.
  img: ({ src, alt }) => <Link href={src}>[image: {alt || src}]</Link>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  // A wide table scrolls, which the keyboard can do only if it takes focus.
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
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
