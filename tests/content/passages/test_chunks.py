import random
import re

import pytest

import reliableweb
from reliableweb import Chunk, Document
from reliableweb._content.passages.chunking import chunks

HEADER = "| Species | Depth |\n| --- | --- |"
SEEDS = range(40)


def texts_of(markdown, max_chars):
    return [chunk.text for chunk in chunks(Document(markdown=markdown), max_chars)]


def without_space(text):
    return "".join(text.split())


def random_document(chance):
    """Well-formed markdown in which each word, such as w17, stands once."""
    numbers = iter(range(10**6))

    def words(most):
        return " ".join(f"w{next(numbers)}" for _ in range(chance.randint(1, most)))

    def lines(form, most):
        return "\n".join(form.format(words(most)) for _ in range(chance.randint(1, 30)))

    makers = [
        lambda: f"{'#' * chance.randint(1, 4)} {words(4)}",
        lambda: lines("So {}.", 12).replace("\n", " "),
        lambda: f"{words(5)}:",
        lambda: words(200),
        lambda: lines("- {}", 8),
        lambda: "```python\n" + lines("    code({})", 4) + "\n```",
        lambda: f"{HEADER}\n" + lines("| row | {} |", 4),
    ]
    return "\n\n".join(chance.choice(makers)() for _ in range(25))


@pytest.mark.parametrize("max_chars", [120, 400, 1500])
def test_each_word_comes_once_and_in_order_in_well_formed_chunks(max_chars):
    for seed in SEEDS:
        markdown = random_document(random.Random(seed))
        texts = texts_of(markdown, max_chars)
        assert max(map(len, texts)) <= max_chars
        assert re.findall(r"w\d+", " ".join(texts)) == re.findall(r"w\d+", markdown)
        for text in texts:
            outside_code = re.sub(r"```python\n(    code\(.*\)\n)+```", "", text)
            assert "code(" not in outside_code and "```" not in outside_code
            assert "|" not in re.sub(re.escape(HEADER) + r"(\n\| row \| .* \|)+", "", text)


def test_no_character_of_any_text_is_lost_at_any_bound():
    scraps = [
        "tide ",
        "pool. ",
        "潮",
        "。",
        "\n",
        "\n\n",
        "```\n",
        "~~~",
        "# ",
        "## a\n",
        f"\n{HEADER}\n",
        "| b | 1 |\n",
    ]
    scraps += [":", "    ", "\r\n", "- ", "> ", "a.b(c)\n\n", "===\n", "x" * 70, "\u3000", " " * 50]
    chance = random.Random(0)
    for _ in range(1500):
        markdown = "".join(chance.choices(scraps, k=chance.randrange(60)))
        max_chars = chance.choice([1, 2, 9, 40, 60, 400])
        texts = texts_of(markdown, max_chars)
        assert all(text.strip() and len(text) <= max_chars for text in texts), (markdown, max_chars)
        given = iter("".join(texts))
        assert all(character in given for character in without_space(markdown)), (markdown, max_chars)


def test_a_chunk_holds_one_section_and_knows_its_headings():
    markdown = "Before.\n\n# Shore\n\n## Pools ##\n\nWet.\n\nSalty.\n\n### Crabs\n\nShy.\n\nDunes\n-----\n\nDry."
    assert chunks(Document(markdown=markdown), 1500) == (
        Chunk("Before."),
        Chunk("# Shore\n\n## Pools ##\n\nWet.\n\nSalty.", ("Shore", "Pools")),
        Chunk("### Crabs\n\nShy.", ("Shore", "Pools", "Crabs")),
        Chunk("Dunes\n-----\n\nDry.", ("Shore", "Dunes")),
    )


def test_a_heading_stays_with_the_beginning_of_a_long_paragraph():
    first, *_ = texts_of("## Pools\n\n" + "Wet rock. " * 50, 100)
    assert first.startswith("## Pools\n\nWet rock.")


@pytest.mark.parametrize("block", ["```sh\n# no heading\n\nls\n```", f"{HEADER}\n| limpet | 1 m |\n| crab | 2 m |"])
def test_code_and_tables_that_fit_stay_whole(block):
    found = chunks(Document(markdown=f"Some words first.\n\n{block}\n\nAnd after."), len(block))
    assert found == (Chunk("Some words first."), Chunk(block), Chunk("And after."))


def test_split_code_keeps_its_indents_and_blank_lines():
    code = "\n".join(f"def f{n}():\n\n    return {n}" for n in range(30))
    texts = texts_of(f"````py\n{code}\n````", 100)
    assert "\n".join(text.removeprefix("````py\n").removesuffix("\n````") for text in texts) == code


@pytest.mark.parametrize("sentence", ["退潮后，岩石的凹处就形成了潮池。", "潮だまりは「海水が残ったもの」です！"])
def test_chinese_and_japanese_are_cut_at_the_ends_of_sentences(sentence):
    assert texts_of(sentence * 30, 3 * len(sentence) + 5) == [sentence * 3] * 10


def test_a_chunk_of_a_pdf_is_from_one_page():
    pages = ["# Tides\n\nOne.\n\n", "", "Three.\n\n", "Four."]
    starts = tuple(len("".join(pages[:count])) for count in range(4))
    assert chunks(Document(markdown="".join(pages), page_starts=starts), 1500) == (
        Chunk("# Tides\n\nOne.", ("Tides",), 1),
        Chunk("Three.", ("Tides",), 3),
        Chunk("Four.", ("Tides",), 4),
    )


def test_an_empty_document_has_no_chunks():
    assert texts_of(" \n", 100) == []


@pytest.mark.parametrize("max_chars", [0, -1, "100", 1.5, None])
def test_a_wrong_bound_is_named(max_chars):
    with pytest.raises(reliableweb.InvalidArgument, match="max_chars"):
        texts_of("Tide.", max_chars)
