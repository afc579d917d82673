import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { history, historyKeymap, insertNewline, standardKeymap } from "@codemirror/commands";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { styleNonce } from "../../app/session";
import { useFieldControl } from "../../ui/Field";
import { completeNames } from "./completion";
import type { Name } from "./names";
import { findTags, tokensOf } from "./tags";

export interface CodeEditorProps {
  label: string;
  placeholder: string;
  value: string;
  expression?: boolean;
  onChange(value: string): void;
  names(): Name[];
  /** Names to underline. */
  faults: string[];
  invalid: boolean;
  problemsId: string;
}

/** What follows the props. */
const changing = new Compartment();

const colouring = (faults: string[], expression?: boolean) =>
  EditorView.decorations.compute(["doc"], ({ doc }) => {
    const text = doc.toString();
    const mark = (name: string, from: number, to: number) => Decoration.mark({ class: name }).range(from, to);
    const marks = (text ? findTags(text, expression) : []).flatMap((tag) => [
      mark(tag.comment ? "jinja-comment" : tag.bare ? "jinja-expression" : "jinja-tag", tag.from, tag.to),
      ...(tag.comment ? [] : tokensOf(text, tag)).map((token) =>
        mark(faults.includes(token.text) ? "jinja-fault" : `jinja-${token.kind}`, token.from, token.to),
      ),
    ]);
    return Decoration.set(marks, true);
  });

/** Left to the browser, text typed over a coloured name gets an inline style, which the page's policy forbids. */
const typingOver = EditorView.domEventHandlers({
  beforeinput(event, view) {
    const selected = getSelection();
    if (event.inputType !== "insertText" || !event.data || !selected || selected.isCollapsed) return false;
    const range = selected.getRangeAt(0);
    const from = view.posAtDOM(range.startContainer, range.startOffset);
    const insert = view.state.toText(event.data);
    view.dispatch({
      changes: { from, to: view.posAtDOM(range.endContainer, range.endOffset), insert },
      selection: { anchor: from + insert.length },
      userEvent: "input.type",
    });
    return true;
  },
});

export default function CodeEditor(props: CodeEditorProps) {
  const { label, value, invalid, problemsId } = props;
  const control = useFieldControl();
  const holder = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useEffectEvent(() => props);

  useLayoutEffect(() => {
    const extensions = [
      EditorView.cspNonce.of(styleNonce),
      EditorView.lineWrapping,
      typingOver,
      history(),
      placeholder(latest().placeholder),
      // The side panel would clip the list.
      tooltips({ parent: document.body }),
      autocompletion({
        icons: false,
        override: [(context) => completeNames(context, latest().names, latest().expression)],
      }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "Enter", run: insertNewline },
        ...standardKeymap,
        ...historyKeymap,
      ]),
      changing.of([]),
      EditorView.updateListener.of(({ transactions, state }) => {
        if (transactions.some((each) => each.docChanged && !each.annotation(Transaction.remote)))
          latest().onChange(state.doc.toString());
      }),
    ];
    const created = new EditorView({
      state: EditorState.create({ doc: latest().value, extensions }),
      parent: holder.current as HTMLElement,
    });
    view.current = created;
    return () => created.destroy();
  }, []);

  // Undo, a rename and other tabs change the text from outside.
  useLayoutEffect(() => {
    const { state } = view.current as EditorView;
    if (state.doc.eq(state.toText(value))) return;
    view.current?.dispatch({
      changes: { from: 0, to: state.doc.length, insert: value },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [value]);

  const faults = JSON.stringify(props.faults);
  const describedBy = [control["aria-describedby"], problemsId].filter(Boolean).join(" ");
  useLayoutEffect(() => {
    const attributes = {
      "aria-label": label,
      "aria-describedby": describedBy,
      "aria-invalid": String(invalid),
      tabindex: "0",
    };
    view.current?.dispatch({
      effects: changing.reconfigure([
        colouring(JSON.parse(faults), latest().expression),
        EditorView.contentAttributes.of(attributes),
      ]),
    });
  }, [faults, label, describedBy, invalid]);

  // A label can point only at a native control.
  useEffect(() => {
    const listening = new AbortController();
    document
      .querySelector(`label[for="${control.id}"]`)
      ?.addEventListener("click", () => view.current?.focus(), listening);
    return () => listening.abort();
  }, [control.id]);

  return <div ref={holder} className="template" data-invalid={invalid || undefined} />;
}
