import zipfile

import docx
import pytest
from docx.oxml.parser import parse_xml

import ncm
from tests.readers.support import texts

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def test_a_word_document_is_read_with_its_changes_accepted(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "A running head"
    document.add_heading("Chapter one")
    paragraph = document.add_paragraph("It was a won-\nder")
    paragraph.add_run("ful ").bold = True
    paragraph._p.append(parse_xml(f"<w:del {WORD}><w:r><w:delText>day</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {WORD}><w:r><w:t>night</w:t></w:r></w:ins>"))
    paragraph.add_run(" not shown").font.hidden = True
    document.add_paragraph("")
    document.add_table(1, 1).cell(0, 0).text = "The\tend."
    document.save(tmp_path / "a.docx")
    (version,) = ncm.read_versions(tmp_path / "a.docx")
    assert texts(version) == {"P1": "It was a wonderful night", "P2": "The end."}
    counts = {"running heads and page numbers": 3, "headings": 2, "hidden text": 2, "deletions": 1}
    assert dict(version.left_out) == counts


def test_verses_in_a_word_document_keep_their_references(tmp_path):
    document = docx.Document()
    for line in ("Gen 1:1\tIn the beginning", "Gen 1:2 And the earth"):
        document.add_paragraph(line)
    document.save(tmp_path / "a.docx")
    assert texts(*ncm.read_versions(tmp_path / "a.docx")) == {"Gen.1.1": "In the beginning", "Gen.1.2": "And the earth"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.7\n", "this is PDF"),
        ("a.txt", b"{\\rtf1 text}", "this is RTF"),
        ("a.doc", b"\xd0\xcf\x11\xe0\0\0", "older format, doc"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0", "image/png"),
        ("a.epub", {"mimetype": "application/epub+zip"}, "this is EPUB"),
        ("b.epub", {"META-INF/container.xml": ""}, "this is EPUB"),
        ("a.odt", {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": ""}, "OpenDocument text"),
        ("a.zip", {"kjv.tsv": ""}, "zip archive"),
    ],
)
def test_a_format_that_is_not_read_is_named(name, content, cause, command, genesis_run, tmp_path):
    path = tmp_path / name
    if isinstance(content, bytes):
        path.write_bytes(content)
    else:
        with zipfile.ZipFile(path, "w") as archive:
            for member, text in content.items():
                archive.writestr(member, text)
    out = "-o", tmp_path / "out"
    for arguments in (("mine", path, *out), ("mine", "--pairs", path, *out), ("normalize", genesis_run.folder, path)):
        assert cause in command(*arguments).err
