"""Calls a tool with no run around it: the workspace is a plain folder."""

import asyncio

from runs.tools import catalog
from runs.tools.registry import ToolError


class ToolFolder:
    def __init__(self, root):
        self.root, self.interrupts = root, []

    def paths(self):
        return sorted(
            path.relative_to(self.root).as_posix() for path in self.root.rglob("*") if path.is_file()
        )

    def read(self, path):
        if path not in self.paths():
            raise ToolError(f"There is no file {path}.")
        return self.root / path

    def write(self, path, content):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def on_cancel(self, interrupt):
        self.interrupts.append(interrupt)

    def call(self, name, **arguments):
        tool = catalog.load(name)
        return asyncio.run(tool.run(tool.parse(arguments), self))
