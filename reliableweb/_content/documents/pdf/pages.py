"""Read one page after another, and say of each whether some of its text was lost."""

from __future__ import annotations

from contextlib import closing

import pypdfium2
from pypdfium2 import raw as pdfium

from reliableweb._content.jobs import PageText

from .characters import UNREADABLE, is_scrambled, repair_characters, tidy
from .exponents import find_exponents
from .line_reader import read_lines
from .lines import Line
from .objects import Objects
from .text_page import TextPage
from .writer import Writer, write_plain_text

# Fewer unreadable characters than this are icons or odd signs, not lost text.
_FEWEST_LOST_IN_A_ROW = UNREADABLE * 4
_MOST_UNREADABLE_SHARE = 0.5
_SCAN_SHARE = 0.5
_END_OF_FILE_BYTES = 2048


class PageReader:
    def __init__(self, pdf: pypdfium2.PdfDocument, data: bytes) -> None:
        self._pdf = pdf
        self._objects = Objects(data)
        self._writer = Writer()
        self._has_form = pdf.get_formtype() != pdfium.FORMTYPE_NONE
        self._is_cut_off = b"%%EOF" not in data[-_END_OF_FILE_BYTES:]

    def read(self, index: int) -> PageText:
        try:
            if self._has_form:
                self._draw_form_fields(index)
            with closing(self._pdf[index]) as page:
                return self._read_page(page, index)
        except pypdfium2.PdfiumError:
            return PageText("", is_lost=True)

    def _draw_form_fields(self, index: int) -> None:
        """Make what was typed into a form a part of the page, in memory."""
        with closing(self._pdf[index]) as page:
            pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)

    def _read_page(self, page: pypdfium2.PdfPage, index: int) -> PageText:
        lines, scrambled = self._read_lines(page, index)
        text = "".join([line.text for line in lines]).replace(" ", "")
        if scrambled:
            return PageText("", is_lost=True)
        is_unreadable = text.count(UNREADABLE) > _MOST_UNREADABLE_SHARE * len(text)
        if is_unreadable or _has_skipped_text(page, len(text)):
            second_reading = _tidy_second_reading(self._objects.text(index))
            if len(second_reading) > 2 * (len(text) - text.count(UNREADABLE)):
                return PageText(write_plain_text(second_reading))
        if is_unreadable:
            return PageText("", is_lost=True)
        if not any(map(str.isalpha, text)) and _is_scan(page):
            return PageText("", is_lost=True)
        if not text:
            return PageText("", is_lost=self._is_cut_off)
        return PageText(self._writer.write_page(lines), is_lost=_FEWEST_LOST_IN_A_ROW in text)

    def _read_lines(self, page: pypdfium2.PdfPage, index: int) -> tuple[list[Line], bool]:
        """The lines, and whether they are gibberish."""
        with closing(page.get_textpage()) as characters:
            text_page = TextPage(characters.raw)
            repairs = repair_characters(text_page, self._objects, index)
            scrambled = not repairs and is_scrambled(text_page.text)
            return read_lines(text_page, find_exponents(text_page) | repairs), scrambled


def _tidy_second_reading(text: str) -> str:
    """Empty if it is no better than raw codes."""
    tidied = "\n".join([tidy(line) for line in text.splitlines()]).strip()
    letter_count = sum(map(str.isalnum, tidied))
    if 2 * letter_count < len("".join(text.split())) or is_scrambled(text):
        return ""
    return tidied


def _has_skipped_text(page: pypdfium2.PdfPage, char_count: int) -> bool:
    """PDFium skips text that it could not draw, as when a font is neither in the file nor on this machine."""
    if pdfium.FPDFPage_CountObjects(page) <= char_count:
        return False
    return len(_objects_of_type(page, pdfium.FPDF_PAGEOBJ_TEXT)) > char_count


def _is_scan(page: pypdfium2.PdfPage) -> bool:
    """Whether pictures cover most of the page."""
    covered = 0.0
    for picture in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=3):
        left, bottom, right, top = picture.get_bounds()
        covered += (right - left) * (top - bottom)
    width, height = page.get_size()
    return bool(covered > _SCAN_SHARE * width * height)


def _objects_of_type(page: pypdfium2.PdfPage, wanted: int) -> list[object]:
    handles = [pdfium.FPDFPage_GetObject(page.raw, index) for index in range(pdfium.FPDFPage_CountObjects(page))]
    return [handle for handle in handles if pdfium.FPDFPageObj_GetType(handle) == wanted]
