"""Read an apparatus back, by the rules of TEI alone."""

from collections import defaultdict

from lxml import etree

import ncm

TEI = "{http://www.tei-c.org/ns/1.0}"


def read_tei(run, path, selection=None, **choices):
    """The tree, and for each witness its ids and texts in the order of the document."""
    ncm.export(run, "tei", path, selection, **choices)
    tree, passages = etree.parse(path), defaultdict(list)
    for witness in tree.iter(f"{TEI}witness"):
        pointer = "#" + witness.get("{http://www.w3.org/XML/1998/namespace}id")
        for block in tree.iter(f"{TEI}ab"):
            ids = {mark.get("edRef"): mark.get("n") for mark in block.iter(f"{TEI}milestone")}
            if text := text_of(block, pointer):
                passages[witness.text].append((ids.get(pointer, block.get("n")), text))
    return tree, passages


def text_of(element, pointer):
    if element.tag == f"{TEI}g":
        return chr(int(element.get("n")[2:], 16))
    if element.tag in (f"{TEI}rdg", f"{TEI}lem") and pointer not in element.get("wit").split():
        return ""
    return (element.text or "") + "".join(text_of(child, pointer) + (child.tail or "") for child in element)
