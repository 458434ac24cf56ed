"""Markdown, HTML, footnote marks, stray characters and the layout of plain text."""

import re
import textwrap
from random import Random

import pytest

from coherence_eval import blocks, places, score
from tests.plugins.texts.reading import outline, reading_of, sentences_of, texts_of

CLEAN = [
    "The ferry first sailed in 1962.",
    "Its engine was fitted in the harbour.",
    "The office sold tickets & maps.",
]
TEXT = " ".join(CLEAN)
FIRST, SECOND, THIRD = CLEAN


@pytest.mark.parametrize(
    "text",
    [
        *(f"{FIRST}{mark} {SECOND}{mark} {THIRD}{mark}" for mark in ("[7]", "7", "[^a]", "¹²")),
        f"{FIRST} {SECOND} 4 {THIRD}",
        f"{FIRST}[1][2] {SECOND} [3, 5-7] {THIRD}[citation needed]",
        f"{FIRST}[^1] {SECOND}【4†source】 {THIRD}\n\n[^1]: See the log.",
        f"{FIRST}<sup>3</sup> {SECOND}<sup><a href='#n'>[4]</a></sup> {THIRD}",
        TEXT.replace("ferry", "ferry[2]").replace("engine", "engine³"),
        TEXT.replace("fi", "ﬁ").replace("ofﬁ", "oﬃ"),
        TEXT.replace("engine", "en\xadgine").replace("harbour", "har\xad\nbour"),
        TEXT.replace("engine", "en-\ngine").replace("tickets", "tick-\r\n  ets"),
        TEXT.replace(". ", ".\u200b ")
        .replace("sold", "so\u2060ld\u200e")
        .replace("in 1", "in\xa01"),
        TEXT.replace("&", "&amp;")
        .replace(" was ", "&nbsp;was&#32;")
        .replace("ferry", "fer&shy;ry"),
        TEXT.replace("&", "&amp;amp;"),
        f"\x1b[1;32m{FIRST}\x1b[0m {SECOND}\x1b[K \x1b]8;;http://a.example\x1b\\{THIRD}\0",
        f"**{FIRST}** _{SECOND}_ ~~{THIRD}~~",
        TEXT.replace("engine", "`engine`").replace("ferry", '[ferry](http://a.example/b.c "A. B")'),
        TEXT.replace("ferry", "[ferry][f] ![A boat. It is red.](b.png)") + "\n\n[f]: /a.html",
        f"---\ntitle: A ferry\ntags:\n  - boats\n---\n{TEXT}",
        f'+++\ntitle = "A ferry"\n+++\n\n{TEXT}',
        f"---\n{FIRST}\n\n---\n\n{SECOND}\n\n---\n\n{THIRD}",
        f"{FIRST}\n```sh\nmake. Make it.\n```\n{SECOND}\n\n    x = f(y)\n\n{THIRD}",
        f"{FIRST}\n\nimport os\nprint(os.name)\n\n{SECOND}\n\n$$\nx^2. Y\n$$\n\n{THIRD}",
        f"{FIRST}\n\n| Boat. | Year. |\n|---|---|\n| A. | B. |\n{SECOND} {THIRD}",
        f"1. {FIRST}\n2. {SECOND}\n   - [x] {THIRD}",
        f"• {FIRST}\n• {SECOND}\n• {THIRD}",
        f"a) {FIRST}\nb) {SECOND}\n(c) {THIRD}",
        f"> {FIRST}\n> > {SECOND}\n\n> [!NOTE]\n> {THIRD}",
        f"Ana: {FIRST}\nBen: {SECOND}\nAna: {THIRD}",
        f"**User:** {FIRST}\n\n**Assistant:** {SECOND} {THIRD}",
        f"[10:02] Dr. Ana Reyes: {FIRST}\n[10:03] Ben: {SECOND} {THIRD}",
        f"```markdown\n{TEXT}\n```",
        f"<div>\n\n    <p>{FIRST}<p>**{SECOND}**<br/>{THIRD}\n</div><!-- No. <b>No.</b> -->",
        f"<!doctype html><title>A. B.</title><nav>Home. Us.</nav><script>a<b. C</script><p>{TEXT}",
        f"{FIRST} <span hidden>No.</span>{SECOND} <style>p {{}}</style>{THIRD}",
        f"\t{FIRST}\n\n    {textwrap.fill(SECOND, 20)}\n\n        {THIRD}",
        f"{FIRST}\n\n~~~\n\n{SECOND}\n\n* * *\n\n{THIRD}",
        f"{FIRST} {'QUJD' * 500}== {SECOND}\n\n{('QUJD' * 19 + chr(10)) * 5}\n{THIRD}",
    ],
)
def test_models_get_the_prose_alone(text):
    assert sentences_of(text) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "Take 2*3 and 4*5, or a * b, from my_long_name.",
        "If a < b and c > d, write to <your name> about the <table> tag.",
        "The room has 12 m² and 10⁶ motes.",
        "Set x[1] to the list [1, 2] or to row[0].",
        "It costs $5 or $10 at AT&T, see example.org/?a=1&copy=2 today.",
        "`` it is bad , '' he said , `` and worse . ''",
        "the game `` pong `` was called ` new ` and fun .",
        "1984. was a typing slip.",
        "The pH fell to 6.5 At night it rose, see Fig.3 Panel A.",
        "Note: the family 👨‍👩‍👧 left.",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert " ".join(sentences_of(text)) == text


def test_code_within_a_sentence_is_its_words():
    assert sentences_of("Pass `[1, 2]` to `a*b*c`.") == ["Pass [1, 2] to a*b*c."]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("a well-\nknown long-\nterm plan", "a well-known long-term plan"),
        ("some-\nthing anti-\nFrench", "something anti-French"),
        ("the ox-\nbowless pre-\nand post-war years", "the oxbowless pre- and post-war years"),
    ],
)
def test_a_compound_keeps_its_hyphen(broken, whole):
    assert sentences_of(broken) == [whole]


@pytest.mark.parametrize("width", [14, 22, 31, 45, 72])
def test_a_wrap_makes_no_heading_and_no_list(width):
    sentences = ["We met Anna Reyes - who ran the Harbour Office - in May.", *CLEAN]
    assert sentences_of(textwrap.fill(" ".join(sentences), width)) == sentences


def test_headings_without_markup_stand_alone():
    document = reading_of(f"Background\n{FIRST} {SECOND}\n2.1 The shop\n{THIRD} {FIRST}").document
    assert texts_of(document) == ["Background", FIRST, SECOND, "The shop", THIRD, FIRST]
    assert [kind for kind, _, _ in outline(document)] == ["heading", "paragraph"] * 2


def test_a_headings_bare_number_goes_only_where_headings_are_counted():
    assert sentences_of("# 1 Boats\n# 2 Shops") == ["Boats", "Shops"]
    assert sentences_of("# 10 Boats\n# 2 Shops") == ["10 Boats", "2 Shops"]


def test_blocks_are_kept_as_layers():
    text = (
        f"## Boats\n\n{TEXT}\n\n```\nx = 1\n```\n\n|a|\n|-|\n|b|\n\n3. One\n   - two\n\n> {FIRST}"
    )
    document = reading_of(text + "\n\nUser: Why?\n\n```\ny\n```").document
    assert outline(document) == [
        ("heading", 2, 1),
        ("paragraph", 0, 3),
        ("code", 0, 0),
        ("table", 0, 0),
        ("item", 1, 1),
        ("item", 2, 1),
        ("quotation", 0, 1),
        ("turn", 0, 1),
        ("code", 0, 0),
    ]
    assert [each.text for each in blocks(document) if each.text][:3] == ["x = 1", "a b", "3."]
    assert blocks(document)[-1].sentences.start == len(document)
    assert [len(mark.spans) for mark in document.layer("paragraphs")] == [1, 3, 1, 1, 1, 1]


def test_places_count_the_text_as_given():
    text = "\ufeff# Café\r\n\r\nIt is **ﬁne**.  She left &amp; ran.\r\n"
    found = places(reading_of(text).document)
    assert [(text[a:b], line, column) for a, b, line, column in found] == [
        ("Café", 1, 3),
        ("It is **ﬁne**.", 3, 1),
        ("She left &amp; ran.", 3, 17),
    ]


def test_lines_are_cleaned_but_keep_their_markup():
    assert sentences_of("1. A ﬁn [2]\n\n*b*", sentences="lines") == ["1. A fin [2]", "*b*"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [("___ ____ __ _____ . ___ __ ____ .", "masked"), ("```\nx = 1\n```", "no prose")],
)
def test_a_text_without_prose_is_not_scored(text, reason):
    result = score(text, model="length")
    assert result.score is None
    assert reason in result.reason


STORY = [
    "The first ferry left the island at five.",
    "Its officers had fitted a new engine.",
    "However, the engine failed near the reef.",
    "A fishing boat towed the ferry home.",
    "The island's council paid for the tow.",
]
WRAPS = ["**{}**", "*{}*", "__{}__", "[{}](https://a.example/b.html)", "<em>{}</em>", "`{}`"]
MARKS = ["[3]", "[1][12]", "[^n]", "²", "<sup>4</sup>", " [5]"]
UNSEEN = ["\u200b", "\xad", "\u2060", "\ufeff", "\u200e", "\x1b[0m"]
GAPS = [" ", " ", "  ", "\n", "\r\n", "\n\n", "\n\n- ", "\n\n> ", "\n\n```\nf(x)\n```\n\n", "<br>"]


def dressed(random):
    def word(text):
        text = text.replace("fi", "ﬁ") if random.random() < 0.5 else text
        if random.random() < 0.2:
            at = random.randrange(len(text) + 1)
            text = text[:at] + random.choice(UNSEEN) + text[at:]
        return random.choice(WRAPS).format(text) if random.random() < 0.15 else text

    def sentence(text):
        if random.random() < 0.2:
            return random.choice(WRAPS[:5]).format(text)
        return " ".join(map(word, text.split())) + random.choice(["", *MARKS])

    return "".join(sentence(each) + random.choice(GAPS) for each in STORY)


def letters(text):
    text = re.sub(r"</?em>|\(https.*?\)|\x1b\[0m", "", text).replace("ﬁ", "fi")
    return re.sub(r"[^A-Za-z.,']", "", text)


@pytest.mark.parametrize("seed", range(4))
def test_dress_changes_no_sentence_and_no_offset(seed):
    random = Random(seed)
    for text in (dressed(random) for _ in range(100)):
        document = reading_of(text).document
        assert texts_of(document) == STORY, text
        for sentence, (start, end, line, _) in zip(STORY, places(document), strict=True):
            assert letters(text[start:end]) == letters(sentence), text
            assert line == 1 + text.count("\n", 0, start)


@pytest.mark.usefixtures("spacy_model")
@pytest.mark.parametrize("model", ["default", "role-matrix"])
def test_dress_changes_no_score(model):
    random = Random(4)
    clean, *others = score([" ".join(STORY), *(dressed(random) for _ in range(5))], model=model)
    assert [each.score for each in others] == pytest.approx([clean.score] * 5, abs=0.02)
