"""The markdown of a run of text: emphasis, code spans and links.

html2text's own inline marks add spaces inside words, which breaks Chinese and Japanese, and may not render.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from reliableweb._content.invisible import visible_line, visible_text

from .escaping import escape_inline, escape_line_start, fence_for

_BREAK = "  \n"
_BRACKET = re.compile(r"\\.|([\[\]])")
_PAIRED_BRACKETS = re.compile(r"[^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*")
_EMPHASIS = ("*", "**", "~~")


@dataclass(slots=True)
class _Mark:
    opener: str
    closer: str
    # Where the opener is among the parts. It is written only once there is text to follow it.
    at: int | None = None


class Line:
    """Collects text and marks until `take` is called. Add page text to `raw`."""

    def __init__(self) -> None:
        self.raw: list[str] = []
        self._parts: list[str] = []
        self._gap = ""
        self._marks: list[_Mark] = []
        self._emphases: list[tuple[int, int]] = []
        self._code: str | None = None

    def open(self, opener: str, closer: str) -> bool:
        """Start a mark, unless one like it is open already. If so, `close` must follow."""
        for mark in self._marks:
            if mark.opener == opener:
                return False
        self._settle()
        self._marks.append(_Mark(opener, closer))
        return True

    def close(self) -> None:
        self._settle()
        self._write_closer(self._marks.pop())

    def add_code(self, code: str) -> None:
        self._settle()
        self._gap = self._gap or " " * code[:1].isspace()
        if text := visible_line(code):
            # Two spans that touch would run their backticks together.
            if self._code and not self._gap and len(self._code) < 200 and all(m.at is not None for m in self._marks):
                self._parts.pop()
                text = self._code + text
            fence, pad = fence_for(text, 1), " " * ("`" in text)
            self._write(f"{fence}{pad}{text}{pad}{fence}")
            self._code, self._gap = text, " " * code[-1].isspace()

    def add_markdown(self, markdown: str) -> None:
        self._settle()
        self._write(markdown)

    def add_break(self) -> None:
        """A line break. Two in a row part paragraphs, unless a mark spans them."""
        self._settle()
        is_second = "\n" in self._gap and all(mark.at is None for mark in self._marks)
        self._gap = "\n\n" if is_second else _BREAK

    def take(self, *, starts_line: bool = True) -> str:
        """The markdown so far. Emphasis that is still open goes on in the next run; a link does not."""
        if not self._parts and not self._marks:
            text = "".join(self.raw)
            self.raw.clear()
            if not text or text.isspace() or not (text := visible_line(text)):
                return ""
            text = escape_inline(text, is_whole_line=True)
            return escape_line_start(text) if starts_line else text
        self._settle()
        for mark in reversed(self._marks):
            self._write_closer(mark)
        if self._emphases:
            self._drop_unreadable_emphasis()
        text = "".join(self._parts)
        self._parts, self._gap, self._code = [], "", None
        return "\n".join(map(escape_line_start, text.split("\n"))) if starts_line else text

    def _settle(self) -> None:
        if not self.raw:
            return
        raw = "".join(self.raw)
        self.raw.clear()
        if not (raw[:1] + raw[-1:]).isascii():
            raw = visible_text(raw)
        if not self._gap and raw[:1].isspace():
            self._gap = " "
        if text := visible_line(raw):
            # The space tells a mark at the edge from one that touches the next part.
            end = " " * raw[-1].isspace()
            self._write(escape_inline(f"{self._gap[-1:]}{text}{end}").strip())
            self._gap = end

    def _write(self, markdown: str) -> None:
        parts = self._parts
        if self._gap and parts:
            parts.append(self._gap)
        for mark in self._marks:
            if mark.at is None and mark.opener:
                self._write_opener(mark)
        parts.append(markdown)
        self._gap, self._code = "", None

    def _write_opener(self, mark: _Mark) -> None:
        parts = self._parts
        if self._emphases and self._emphases[-1][1] == len(parts) - 1 and parts[-1] == mark.opener:
            parts.pop()
            mark.at = self._emphases.pop()[0]
            return
        if mark.opener == "[" and parts and parts[-1].endswith("!"):
            parts[-1] = parts[-1][:-1] + "\\!"
        mark.at = len(parts)
        parts.append(mark.opener)

    def _write_closer(self, mark: _Mark) -> None:
        if mark.at is None:
            return
        if mark.opener in _EMPHASIS:
            self._emphases.append((mark.at, len(self._parts)))
        elif mark.opener == "[":
            self._escape_brackets(mark.at + 1)
            mark.opener = ""
        self._parts.append(mark.closer)
        mark.at = self._code = None

    def _escape_brackets(self, start: int) -> None:
        for index in range(start, len(self._parts)):
            part = self._parts[index]
            has_brackets = ("[" in part or "]" in part) and not part.startswith(("`", "!["))
            if has_brackets and ("\\" in part or not _PAIRED_BRACKETS.fullmatch(part)):
                self._parts[index] = _BRACKET.sub(lambda found: "\\" * bool(found[1]) + found[0], part)

    def _drop_unreadable_emphasis(self) -> None:
        """CommonMark sees no emphasis in `**Note:**text`, and would show the stars."""
        parts = self._parts
        edges = {index for span in self._emphases for index in span}

        def letter_at(index: int, step: int) -> str:
            while index in edges:
                index += step
            return parts[index][min(step, 0)] if 0 <= index < len(parts) else " "

        for start, end in self._emphases:
            before, first, last, after = (
                letter_at(start, -1),
                letter_at(start, 1),
                letter_at(end, -1),
                letter_at(end, 1),
            )
            touches_mark = not edges.isdisjoint((start - 1, end + 1))
            if (
                (before.isalnum() and not first.isalnum())
                or (after.isalnum() and not last.isalnum())
                or (touches_mark and (before.isalnum() or after.isalnum()))
            ):
                parts[start] = parts[end] = ""
        self._emphases = []
