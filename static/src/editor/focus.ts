export const focusCanvas = () => document.querySelector<HTMLElement>(".editor .react-flow")?.focus();

export const focusInspector = () =>
  document
    .querySelector<HTMLElement>(".editor-side :is(input, textarea, select, [contenteditable])")
    ?.focus();
