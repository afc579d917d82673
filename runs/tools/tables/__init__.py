"""Tables. `tools` and `files` are the ways in; they run the rest in an isolated process.

A file becomes rows of text (`sheets`), then a header and a body (`layout`), then typed columns (`columns`).
Whatever is left out, reinterpreted or unclear on the way is told in a note.
"""
