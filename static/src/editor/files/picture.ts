/** Draws the whole graph from the document, because the page holds only the cards that are in view. */

import { typeOf } from "../../canvas/taskTypes";
import { wantedOutcomes } from "../../graph/branches";
import { connectionsOf, type Document, type Point, type Task, titleOf } from "../../graph/document";
import { type Box, boundsOf, boxesOf, inPort, noteBox, outputOf, taskBox } from "../../graph/geometry";
import { obstaclesOf, pathBetween } from "../../graph/routing";
import { toast } from "../../ui/toasts";

const MARGIN = 40;
const PADDING = 14;
const LINE = 18;
// Browsers refuse a larger canvas.
const LONGEST_SIDE = 16_000;
const MOST_PIXELS = 64_000_000;

type Pen = CanvasRenderingContext2D;

/** A canvas cannot read the theme's tokens, so an element resolves them. */
function themeColours<Token extends string>(...tokens: Token[]) {
  const probe = document.body.appendChild(document.createElement("span"));
  const colours = tokens.map((token) => {
    probe.style.setProperty("color", `var(--${token})`);
    return [token, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(colours) as Record<Token, string>;
}

/** Breaks text into at most `most` lines, between words where it can, ending in … if some is left out. */
function wrap(pen: Pen, text: string, width: number, most: number) {
  const lines: string[] = [];
  let rest = [...text.slice(0, 200 * most).trim()];
  while (rest.length && lines.length < most) {
    const fits = (count: number) => pen.measureText(`${rest.slice(0, count).join("")}…`).width <= width;
    let count = 1;
    while (count < rest.length && rest[count] !== "\n" && fits(count + 1)) count++;
    const isLast = lines.length === most - 1;
    const space = rest.lastIndexOf(" ", count);
    if (!isLast && count < rest.length && rest[count] !== "\n" && space > 0) count = space;
    lines.push(rest.slice(0, count).join("") + (isLast && count < rest.length ? "…" : ""));
    rest = [...rest.slice(count).join("").trimStart()];
  }
  return lines;
}

export async function drawPicture(graph: Document): Promise<Blob> {
  const bounds = boundsOf(boxesOf(graph));
  const [width, height] = [bounds.width + 2 * MARGIN, bounds.height + 2 * MARGIN];
  const scale = Math.min(
    2,
    LONGEST_SIDE / Math.max(width, height),
    Math.sqrt(MOST_PIXELS / (width * height)),
  );
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.ceil(width * scale),
    height: Math.ceil(height * scale),
  });
  const pen = canvas.getContext("2d") as Pen;
  const colours = themeColours(
    "bg",
    "raised",
    "border-strong",
    "edge",
    "text",
    "text-muted",
    "warning",
    "warning-soft",
  );
  const { fontFamily } = getComputedStyle(document.body);
  const legible = scale >= 0.3;

  function panel(box: Box, fill: string) {
    Object.assign(pen, { fillStyle: fill, strokeStyle: colours["border-strong"], lineWidth: 1 });
    pen.beginPath();
    pen.roundRect(box.x, box.y, box.width, box.height, 10);
    pen.fill();
    pen.stroke();
  }
  function write(text: string, box: Box, row: number, font: string, colour: string, rows = 1) {
    if (!legible) return;
    Object.assign(pen, { font: `${font} ${fontFamily}`, fillStyle: colour });
    for (const [n, line] of wrap(pen, text, box.width - 2 * PADDING, rows).entries()) {
      pen.fillText(line, box.x + PADDING, box.y + 26 + (row + n) * LINE);
    }
  }

  pen.fillStyle = colours.bg;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(scale, scale);
  pen.translate(MARGIN - bounds.x, MARGIN - bounds.y);
  for (const note of graph.notes ?? []) {
    const box = noteBox(note);
    panel(box, colours["warning-soft"]);
    write(note.text ?? "", box, 0, "13px", colours.text, Math.floor((box.height - PADDING) / LINE));
  }
  const obstacles = obstaclesOf(graph.tasks);
  const tasks = new Map(graph.tasks.map((task) => [task.id, task]));
  function link(from: Point, target: Task, colour: string, label = "") {
    const end = inPort(taskBox(target));
    Object.assign(pen, {
      fillStyle: colour,
      strokeStyle: colour,
      lineWidth: 1.5,
      font: `11px ${fontFamily}`,
    });
    pen.stroke(new Path2D(pathBetween(from, end, obstacles)));
    pen.fill(new Path2D(`M${end.x},${end.y}l-8,-4.5v9z`));
    if (label && legible) pen.fillText(label, end.x - 10 - pen.measureText(label).width, end.y - 8);
  }
  for (const { source, target } of connectionsOf(graph.tasks)) {
    const wanted = wantedOutcomes(tasks.get(target), source);
    const colour = colours[wanted.length ? "text-muted" : "edge"];
    link(outputOf(tasks.get(source) ?? {}, wanted[0]), tasks.get(target) as Task, colour, wanted.join(", "));
  }
  pen.setLineDash([5, 4]);
  for (const task of graph.tasks) {
    const spare = tasks.get(task.fallback ?? "");
    if (spare) link(outputOf(task), spare, colours.warning, "if it fails");
  }
  pen.setLineDash([]);
  for (const task of graph.tasks) {
    const [box, { byline, gist }] = [taskBox(task), typeOf(task)];
    panel(box, colours.raised);
    write(titleOf(task), box, 0, "600 13px", colours.text);
    write(byline(task), box, 1, "12px", colours["text-muted"]);
    write(gist(task), box, 2, "12px", colours["text-muted"]);
  }
  if (!legible) toast("The graph is too large for its text to fit in one picture. Mermaid keeps every name.");
  const picture = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!picture) throw new Error("The browser could not make a picture this large.");
  return picture;
}
