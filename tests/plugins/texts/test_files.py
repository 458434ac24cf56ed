"""Word, PDF and HTML files, and files that are no text."""

import gzip
import html
import io
import sys
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from fpdf import FPDF
from PIL import Image

from coherence_eval import PluginError, places, score
from tests.plugins.texts.reading import file_reading, outline, texts_of

TITLE = "The ferry that came home"
PARAGRAPHS = [
    [
        "The first ferry left the island at five, with forty passengers and a well-known cook.",
        "Its officers had fitted a new engine in the winter, which Dr. Amsel had paid for.",
        "However, the engine failed near the reef.",
    ],
    [
        "A fishing boat towed the ferry home through the afternoon and most of the evening.",
        '"We were lucky," the captain said.',
        "The island's council, which had never liked the engine, paid for the tow.",
    ],
]
SENTENCES = [TITLE, *PARAGRAPHS[0], "What came of it", *PARAGRAPHS[1]]
FIRST, SECOND = map(" ".join, PARAGRAPHS)


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def as_word():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "A draft. Not for print."
    document.add_heading(TITLE, 0)
    paragraph = document.add_paragraph(FIRST[:20])
    paragraph.add_run(FIRST[20:]).bold = True
    paragraph.add_run("12").font.superscript = True
    document.add_table(1, 2).cell(0, 0).text = "Boats. Many."
    document.add_heading("What came of it", 2)
    document.add_paragraph(SECOND)
    return saved(document)


class Pages(FPDF):
    def header(self):
        self.set_font("helvetica", size=9)
        self.cell(text="The Island Gazette", new_x="LMARGIN", new_y="NEXT", h=10)

    def footer(self):
        self.set_font("helvetica", size=9)
        self.set_y(-12)
        self.cell(text=f"Page {self.page_no()}")


def as_pdf(password=None):
    pdf = Pages(format=(90, 68))  # So small that a sentence runs over a page's end.
    if password:
        pdf.set_encryption(owner_password="owner", user_password=password)
    pdf.add_page()
    broken = FIRST.replace("passengers", "pas\xadsen\xadgers").replace("winter", "win\xadter")
    for text, size in ((TITLE, 16), (broken, 11), ("What came of it", 13), (SECOND, 11)):
        pdf.set_font("times", size=size)
        pdf.write_html(
            f'<p><font size="{size}">{text}' + "<sup>3</sup>" * (text == broken) + "</font></p>"
        )
    assert pdf.page_no() > 1
    return bytes(pdf.output())


def as_html():
    first, second = html.escape(FIRST), html.escape(SECOND)
    return f"""<html><head><title>News</title></head><body><nav><a href="/">Home</a></nav>
        <h1>{TITLE}</h1>
        <p>{first[:30]}<b>{first[30:]}</b></p><h2>What came
        of it</h2><p>{second}</p><footer>All rights kept.</footer></body></html>"""


def forms():
    return {
        "a.txt": f"{TITLE}\n\n{FIRST}\n\nWhat came of it\n{SECOND}\n",
        "a.md": f"# {TITLE}\n\n{FIRST}[^1]\n\n## What came of it\n\n{SECOND}\n\n[^1]: A log.",
        "a.html": as_html(),
        "a.docx": as_word(),
        "a.pdf": as_pdf(),
        "a.txt.gz": gzip.compress(f"{TITLE}\n{FIRST}\nWhat came of it\n{SECOND}".encode("utf-16")),
        "no-suffix": as_word(),
    }


def test_one_article_reads_alike_in_every_format():
    for name, content in forms().items():
        document = file_reading(name, content).or_raise().document
        assert texts_of(document) == SENTENCES, name
        kinds = [kind for kind, _, size in outline(document) if size]
        assert kinds[:2] == ["heading", "paragraph"], name
        last = places(document)[-1]
        assert document.raw[last.start : last.end].endswith("tow."), name


def test_one_article_gets_one_score():
    documents = [file_reading(*each).document for each in list(forms().items())[:5]]
    first, *others = (each.score for each in score(documents))
    assert others == pytest.approx([first] * 4, abs=1e-4)


def test_word_gives_lists_and_the_text_as_it_was_last_edited():
    document = docx.Document()
    document.add_paragraph("pack the bag", "List Bullet")
    paragraph = document.add_paragraph("It was ")
    changes = "<w:ins {0}><w:r><w:t>late.</w:t></w:r></w:ins>|<w:del {0}><w:r><w:delText>early.</w:delText></w:r></w:del>"  # noqa: E501
    for change in changes.format(docx.oxml.ns.nsdecls("w")).split("|"):
        paragraph._p.append(docx.oxml.parse_xml(change))
    found = file_reading("a.docx", saved(document)).document
    assert texts_of(found) == ["pack the bag", "It was late."]
    assert outline(found)[0] == ("item", 1, 1)


def scanned(with_text=False):
    pdf = FPDF()
    if with_text:
        pdf.add_page()
        pdf.set_font("times")
        pdf.multi_cell(0, text=FIRST)
    pdf.add_page()
    pdf.image(Image.new("L", (40, 40)))
    return bytes(pdf.output())


def test_scanned_pages_among_others_are_counted():
    reading = file_reading("a.pdf", scanned(with_text=True))
    assert texts_of(reading.document) == PARAGRAPHS[0]
    assert "1 of its 2 pages" in reading.warnings[0]


def zipped(name, size=1):
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, b" " * size)
    return content.getvalue()


def swollen_pdf():
    stream = zlib.compress(b" " * (2**26 + 1), 1)
    return b"%PDF-1.4\n1 0 obj\n<< /Filter /FlateDecode >>\nstream\n" + stream


@pytest.mark.parametrize(
    ("name", "make", "words"),
    [
        ("a.pdf", scanned, "scanned"),
        ("a.pdf", lambda: as_pdf("secret"), "encrypted"),
        ("a.pdf", lambda: as_pdf()[:300], "damaged PDF"),
        ("a.pdf", swollen_pdf, "more than 64 MB"),
        ("a.docx", lambda: as_word()[:900], "damaged"),
        ("a.docx", lambda: zipped("word/document.xml"), "damaged Word file"),
        ("a.docx", lambda: zipped("word/document.xml", 2**26 + 1), "more than 64 MB"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "encrypted"),
        ("a.docx", lambda: b"", "damaged"),
        ("a.txt", lambda: zipped("xl/workbook.xml"), "spreadsheet"),
        ("a.txt", lambda: zipped("notes.txt"), "archive"),
        ("a.txt", lambda: b"\x89PNG\r\n", "image"),
        ("a.txt", lambda: b"{\\rtf1 It rained.}", "RTF"),
        ("a.txt.gz", lambda: gzip.compress(FIRST.encode())[:-9], "damaged compressed file"),
    ],
)
def test_a_file_that_cannot_be_read_is_called_what_it_is(name, make, words):
    assert words in file_reading(name, make()).problem


def test_a_missing_extra_is_named(monkeypatch):
    content = scanned()
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(PluginError, match=r"coh-eval\[formats\]"):
        file_reading("a.pdf", content)
