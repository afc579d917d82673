"""Writes a chart as SVG. Labels stay text, so the viewer's own fonts draw any script."""

import math
import re
from dataclasses import dataclass
from itertools import groupby
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, SubElement, tostring

from runs.tools.tables.scales import Scale

COLOURS = ("#4f46e5", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#525252", "#8c6d31")
INK, MUTED, GRID = "#18181b", "#52525b", "#e4e4e7"
WIDTH, MARGIN, PLOT_HEIGHT, LONGEST_LABEL = 760, 20, 300, 190
NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Look:
    kind: str
    title: str
    x_label: str
    y_label: str

    @property
    def has_bars(self) -> bool:
        return self.kind.endswith("bar")


def width_of(text: str, size: float = 12) -> float:
    """An estimate, since the font is not known."""
    return sum(size if east_asian_width(letter) in "WF" else size * 0.6 for letter in text)


def shortened(text: str, room: float, size: float = 12) -> str:
    kept = text[: int(room / size / 0.6)]
    while width_of(kept, size) > room:
        kept = kept[:-1]
    return text if kept == text else f"{kept[:-1]}…"


def add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    element = SubElement(parent, tag)
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), f"{value:.1f}" if isinstance(value, float) else str(value))
    element.text = NOT_IN_XML.sub(" ", text)
    return element


@dataclass
class Drawing:
    look: Look
    x_name: str
    x_scale: Scale
    y_scale: Scale
    positions: list[float]
    series: dict[str, list[float | None]]

    def svg(self) -> bytes:
        self.root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill=MUTED)
        self.root.attrib |= {"font-family": "system-ui, sans-serif", "font-size": "12"}
        add(self.root, "title", self.look.title)
        add(self.root, "rect", width="100%", height="100%", fill="white")
        title = shortened(self.look.title, WIDTH - 2 * MARGIN, 16)
        add(self.root, "text", title, x=MARGIN, y=30, font_size=16, font_weight=600, fill=INK)
        self.is_turned = self.look.kind == "horizontal_bar"
        height = math.ceil(self.draw_axes(top=self.draw_legend()))
        for index, values in enumerate(self.series.values()):
            group = add(self.root, "g", fill=COLOURS[index])
            if self.look.has_bars:
                self.draw_bars(group, index, values)
            else:
                self.draw_points(group, index, values)
        self.root.attrib |= {"viewBox": f"0 0 {WIDTH} {height}", "width": str(WIDTH), "height": str(height)}
        return tostring(self.root, encoding="unicode").encode()

    def draw_legend(self) -> float:
        """Returns where the plot may start."""
        if len(self.series) == 1:
            return 52
        x, y = float(MARGIN), 54
        for colour, name in zip(COLOURS, self.series, strict=False):
            name = shortened(name, LONGEST_LABEL)
            if x + width_of(name) + 16 > WIDTH - MARGIN:
                x, y = MARGIN, y + 18
            add(self.root, "rect", x=x, y=y - 10, width=10, height=10, rx=2, fill=colour)
            add(self.root, "text", name, x=x + 15, y=y)
            x += width_of(name) + 32
        return y + 20

    def draw_axes(self, top: float) -> float:
        """Fixes the plot's edges, and returns the height of the whole chart."""
        names = [self.look.x_label or self.x_name, self.look.y_label or ", ".join(self.series)]
        across, upright = (self.y_scale, self.x_scale) if self.is_turned else (self.x_scale, self.y_scale)
        across_name, upright_name = reversed(names) if self.is_turned else names
        side = [(at, shortened(label, LONGEST_LABEL)) for at, label in upright.ticks]
        below = [(at, shortened(label, LONGEST_LABEL)) for at, label in across.ticks]
        widest = max(width_of(label) for _, label in below)
        self.left, self.right = MARGIN + 28 + max(width_of(label) for _, label in side), WIDTH - 2 * MARGIN
        self.top = top
        self.bottom = top + (
            max(120, len(side) * (14 + 10 * len(self.series))) if self.is_turned else PLOT_HEIGHT
        )

        for at, label in side:
            y = self.locate(at, 0)[1] if self.is_turned else self.locate(0, at)[1]
            add(self.root, "text", label, x=self.left - 8, y=y + 4, text_anchor="end")
            if not self.is_turned:
                add(self.root, "line", x1=self.left, x2=self.right, y1=y, y2=y, stroke=GRID if at else MUTED)

        # Every bar needs its label, so those turn where they do not fit. Other axes drop some.
        is_crowded = self.look.kind == "bar" and (widest + 6) * len(below) > self.right - self.left
        free_from = -math.inf
        for at, label in below:
            x, y = self.left + across.share(at) * (self.right - self.left), self.bottom + 18
            if is_crowded:
                add(
                    self.root,
                    "text",
                    label,
                    text_anchor="end",
                    transform=f"translate({x + 4:.1f} {y - 8}) rotate(-90)",
                )
            elif x >= free_from or self.look.kind == "bar":
                add(self.root, "text", label, x=x, y=y, text_anchor="middle")
                free_from = x + widest + 12
            if self.is_turned:
                add(self.root, "line", x1=x, x2=x, y1=top, y2=self.bottom, stroke=GRID if at else MUTED)

        y = self.bottom + 42 + widest * is_crowded
        name = shortened(across_name, self.right - self.left)
        add(self.root, "text", name, x=(self.left + self.right) / 2, y=y, text_anchor="middle", fill=INK)
        turn = f"translate({MARGIN + 8} {(top + self.bottom) / 2}) rotate(-90)"
        name = shortened(upright_name, self.bottom - top + 40)
        add(self.root, "text", name, transform=turn, text_anchor="middle", fill=INK)
        return y + 16

    def locate(self, position: float, value: float) -> tuple[float, float]:
        along, up = self.x_scale.share(position), self.y_scale.share(value)
        across, down = (up, along) if self.is_turned else (along, 1 - up)
        return self.left + across * (self.right - self.left), self.top + down * (self.bottom - self.top)

    def draw_bars(self, group: Element, index: int, values: list[float | None]) -> None:
        thickness = 0.74 / len(self.series)
        for position, value in zip(self.positions, values, strict=True):
            if value is not None:
                start = position - 0.37 + index * thickness
                (x1, y1), (x2, y2) = self.locate(start, 0), self.locate(start + thickness * 0.94, value)
                bar = add(
                    group, "rect", x=min(x1, x2), y=min(y1, y2), width=abs(x2 - x1), height=abs(y2 - y1)
                )
                add(bar, "title", f"{self.x_scale.ticks[int(position)][1]}: {value:,.12g}")

    def draw_points(self, group: Element, index: int, values: list[float | None]) -> None:
        pairs = sorted(zip(self.positions, values, strict=True), key=lambda pair: pair[0])
        for _, stretch in groupby(pairs, key=lambda pair: pair[1] is None):  # A gap breaks the line.
            points = [self.locate(position, value) for position, value in stretch if value is not None]
            if self.look.kind == "line" and len(points) > 1:
                path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
                add(group, "polyline", points=path, fill="none", stroke=COLOURS[index], stroke_width=2)
            if self.look.kind == "scatter" or len(pairs) <= 60 or len(points) == 1:
                for x, y in points:
                    add(
                        group,
                        "circle",
                        cx=x,
                        cy=y,
                        r=3,
                        fill_opacity=0.6 if self.look.kind == "scatter" else 1,
                    )
