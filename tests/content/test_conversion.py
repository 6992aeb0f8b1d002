"""What `fetch` makes of documents, and of conversions that do not finish."""

import threading

import psutil
import pytest

import reliableweb
from reliableweb import Aborted, FetchTimeout, Outcome, UnsupportedContentType
from support.pdfs import CASES, make_pdf, pdf_of_streams, slow_pdf, text_stream
from support.servers import ARTICLE
from support.upstream import wait_until


@pytest.fixture
def web(make_client):
    return make_client(allow_private_network=True, readers="direct", fetch_budget=120)


@pytest.fixture
def new_children():
    before = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - before


def test_a_small_page_starts_no_worker_and_a_large_one_does(web, server, new_children):
    assert web.fetch(server.page("/small")).ok and not new_children()
    assert web.fetch(server.page("/large", ARTICLE + "<!-- padding -->" * 50_000)).ok and new_children()
    web.close()
    wait_until(lambda: not new_children())


@pytest.mark.parametrize("workers", [0, 2])
def test_a_batch_gives_the_same_pages_as_single_calls(make_client, server, new_children, workers):
    web = make_client(allow_private_network=True, readers="direct", workers=workers, fetch_cache_ttl=0)
    urls = [server.page(f"/{number}", f"{ARTICLE}<a href='/{number + 1}'>Next</a>") for number in range(8)]
    urls += [server.page(f"/{number}.pdf", make_pdf([f"Table {number}"] * 20)) for number in range(8)]
    pages = dict(web.fetch_many(urls))
    assert bool(new_children()) == bool(workers) and len(new_children()) <= workers
    for url in urls:
        alone = web.fetch(url)
        assert (pages[url].markdown, pages[url].links, pages[url].html) == (alone.markdown, alone.links, alone.html)


def test_a_batch_of_small_pages_starts_a_worker(web, server, new_children):
    assert all(page.ok for _, page in web.fetch_many([server.page("/one"), server.page("/two")]))
    wait_until(new_children)


def test_a_slow_pdf_gives_its_first_pages_and_is_not_cached(web, server, new_children):
    url = server.page("/", slow_pdf("Tide tables"))
    # The first page takes a moment, or longer on a busy machine. The others take many minutes.
    for budget in (1, 4, 16, 64):
        [(_, page)] = web.fetch_many([url], budget=budget)
        if not isinstance(page, FetchTimeout):
            break
    assert (page.ok, page.markdown, page.truncated) == (True, "Tide tables", True)
    server.page("/", make_pdf(["Quick now"]))
    assert web.fetch(url).markdown == "Quick now"


def test_a_slow_pdf_that_has_given_no_text_times_out(web, server):
    with pytest.raises(FetchTimeout):
        web.fetch(server.page("/", slow_pdf()), budget=0.5)


def test_cancel_kills_the_worker(web, server, new_children):
    cancel = threading.Event()

    def cancel_once_busy():
        wait_until(lambda: any(child.cpu_times().user > 0.5 for child in new_children()))
        cancel.set()

    threading.Thread(target=cancel_once_busy).start()
    with pytest.raises(Aborted):
        web.fetch(server.page("/", slow_pdf("Tide tables")), budget=600, cancel=cancel)
    wait_until(lambda: not new_children())


def test_a_pdf_that_needs_too_much_memory_is_refused_and_the_next_is_read(web, server):
    with pytest.raises(UnsupportedContentType, match="512 MB"):
        web.fetch(server.page("/", (CASES / "heavy/long-text-array.pdf").read_bytes()))
    assert web.fetch(server.page("/sound", make_pdf(["Sound"]))).markdown == "Sound"


def test_the_pages_before_one_that_needs_too_much_memory_are_kept(web, server):
    page = web.fetch(server.page("/", pdf_of_streams([text_stream("Sound"), b"0 0 1 1 re f " * 5_000_000])))
    assert (page.ok, page.markdown, page.truncated) == (True, "Sound", True)


def test_a_pdf_whose_text_cannot_be_decoded_goes_to_a_reader(fake_web):
    scrambled = pdf_of_streams([b"BT /F1 12 Tf 72 720 Td <%s> Tj ET" % (bytes(range(1, 9)).hex().encode() * 9)])
    fake_web.add_page("https://example.org/tides.pdf", scrambled)
    assert not reliableweb.fetch("https://example.org/tides.pdf", readers="direct").ok
    direct, *readers = reliableweb.fetch("https://example.org/tides.pdf").attempts
    assert direct.outcome is Outcome.EMPTY and readers


@pytest.mark.parametrize(
    ("markdown", "title"),
    [
        ('---\ntitle: "Tides: May"\ndescription: Tables\n---\n\n# Other', "Tides: May"),
        ("Home\n\n# Tides\n\nText", "Tides"),
        ("```\n# a comment\n```", None),
    ],
)
def test_markdown_has_a_title(web, server, markdown, title):
    page = web.fetch(server.page("/", markdown, headers={"Content-Type": "text/markdown; charset=utf-8"}))
    assert (page.title, page.markdown) == (title, markdown)
