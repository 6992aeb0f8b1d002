"""Turns what ARIA roles say into plain markup."""

from __future__ import annotations

from itertools import islice

from lxml import etree

from reliableweb._content.invisible import visible_line, visible_text

from .elements import Checkpoint, Element, erase, text_of

_LANDMARKS = {
    "navigation": "nav",
    "contentinfo": "footer",
    "complementary": "aside",
    "banner": "header",
    "main": "main",
    "dialog": "dialog",
    "alertdialog": "dialog",
}
_LONGEST_LABEL, _MANY_ELEMENTS = 80, 7


def apply_roles(root: Element, checkpoint: Checkpoint) -> None:
    """Give landmarks their tags, and move each tab's label to the top of its panel."""
    tabs: list[Element] = []
    panels: list[Element] = []
    for role in root.xpath("descendant::*/@role"):
        checkpoint()
        if role in _LANDMARKS:
            if (element := role.getparent()).tag in ("div", "section"):
                element.tag = _LANDMARKS[role]
        elif role in ("tab", "tabpanel"):
            (tabs if role == "tab" else panels).append(role.getparent())
    by_id = {panel.get("id"): panel for panel in panels}
    for number, tab in enumerate(tabs):
        checkpoint()
        in_order = panels[number] if len(tabs) == len(panels) else None
        panel = by_id.get(tab.get("aria-controls", ""), in_order)
        # An accordion's label already stands before its panel.
        if panel is not None and tab.getnext() is not panel:
            _move_label(tab, panel)


def _move_label(tab: Element, panel: Element) -> None:
    parts = list(islice(tab.iter(), _MANY_ELEMENTS))
    is_simple = len(parts) < _MANY_ELEMENTS and panel not in parts
    if is_simple and len(text := visible_line(text_of(tab))) <= _LONGEST_LABEL:
        label = etree.Element("p", {"class": "tab-label"})
        bold = etree.SubElement(label, "b")
        bold.text = text
        # lxml parses control characters, but does not let them be set.
        label.tail, panel.text = visible_text(panel.text or "").replace("\f", " "), None
        erase(tab)
        panel.insert(0, label)
