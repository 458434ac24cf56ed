"""Word's .docx, by way of the HTML that mammoth makes of it."""

from typing import BinaryIO

from coherence_eval_plugins.formats.texts.characters import without_entities
from coherence_eval_plugins.formats.texts.html_format import html_blocks
from coherence_eval_plugins.formats.texts.passages import Passage
from coherence_eval_plugins.formats.texts.traced import Traced

_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        "p[style-name='Subtitle'] => h2:fresh",
        "p[style-name='Quote'] => blockquote:fresh",
        "p[style-name='Intense Quote'] => blockquote:fresh",
        "p[style-name^='List Bullet'] => ul > li:fresh",
        "p[style-name^='List Number'] => ol > li:fresh",
        "p[style-name^='toc '] => nav > p:fresh",
        *(
            f"p[style-name='{name}'] => pre:separator(' ')"
            for name in ("Code", "Source Code", "HTML Preformatted", "macro")
        ),
    ]
)


def word_blocks(file: BinaryIO) -> list[Passage]:
    import mammoth

    converted = mammoth.convert_to_html(
        file,
        style_map=_STYLES,
        convert_image=lambda image: [],
        include_embedded_style_map=False,
        external_file_access=False,
    )
    blocks = html_blocks(Traced.of(converted.value))
    return [each._replace(text=without_entities(each.text)) for each in blocks]
