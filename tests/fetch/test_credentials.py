import random
import string

import pytest

from reliableweb._fetch.credentials import looks_like_credential

CREDENTIALS = """
/a?token=abc
/a?x=1&apiKey=abc
/a?API_KEY=abc
/a?key=abc
/a?%74oken=abc
/a?user[password]=abc
/a?oauth2_access_token=abc
/a#access_token=abc&state=1
/a#/route?token=abc
/a?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Signature=0a1b
/a?X-Goog-Signature=0a1b
/a?sv=2024-05-04&sp=r&sig=abc%3D
/a?Expires=1&Key-Pair-Id=K2JC
/callback?code=4/0AX4XfWh8kq2&state=1
/login?code=482913
/callback?code=abc123
/a?token_hash=abc
/a?secretkey=abc
/a?apikey_v2=abc
/a?share=EaBcD123xYz
/reset/48291305718264930571
/raw/9f86d081884c7d659a2feaa0c55ad015
/blob/123e4567-e89b-42d3-a456-426614174000
/a;jsessionid=1A53
/a?PHPSESSID=abc
/a?sid=9f86d081884c
/a?t=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.abc
/go?next=https%3A%2F%2Fexample.net%2Fa%3Ftoken%3Dabc
/go?u=%2Fgo%3Fu%3D%252Fa%253Fsig%253Dabc
/go?u=https://example.net/d/1Zq8vKx3TbW7mRj0yLcP5hNfD2sGu9aEw
/document/d/1Zq8vKx3TbW7mRj0yLcP5hNfD2sGu9aEw-4Xo_6iBtYk/edit
/open?id=1Zq8vKx3TbW7mRj0yLcP5hNfD2sGu9aEw
/reset/MQ/c3k2j1-9f86d081884c7d659a2feaa0c55ad015/
/reset-password/da39a3ee5e6b4b0d3255bfef95601890afd80709
/files/123e4567-e89b-42d3-a456-426614174000
/services/T01AB2CD3/B04EF5GH6/x7Kq2LmZ9pRt4VbN8cWd3YfH
/api/webhooks/112233445566778899/Zq8vKx3TbW7m-Rj0yLcP5hNfD2sGu9aEw_4Xo6iBtYk
/s/k3x9q2mz7w1vb8n/report.pdf?dl=0
/scl/fi/report.pdf?rlkey=abc
/file/abc#Zq8vKx3TbW7mRj0yLcP5hN
/private/da39a3ee5e6b4b0d3255bfef95601890afd80709/feed.ics
/feed?k=da39a3ee5e6b4b0d3255bfef95601890afd80709
/v/48291305718264930571482913057182
/receipt?order_key=wc_order_a1B2c3D4e5F6g
/a?ref=1Zq8vKx3TbW7mRj0yLcP5hNfD2sGu9aEw
/a?passkey=abc
/ada/tides/tree/main?code=da39a3ee5e6b4b0d3255bfef95601890afd80709
/Planning-Notes-9f86d081884c7d659a2feaa0c55ad015
/@ada/why-tide-pools-matter-3f2a9c1b7d4e
/ada/status/1790000000000000001
/watch?v=aB3dE5gH7jK
/xkq-wzrt-pjv
/xK9qZ2mB
/invite/ab3def9h
/playlist?list=PLx7Kq2LmZ9pRt4
/holiday-plans-x7K-q2LmZ9
/a?d=x7Kq2%2FLmZ9p%3D
/d/4821-9937-1204-5518
/j?id=482+993+1204
/d/k8Jq.2LmZ.x9Pw.4RtY
/d/k8Jq2L~mZx9Pw~4RtY
/blob/da39a3ee5e6b4b0d3255bfef95601890afd80709
/ada/tides/blob/main/x?access=da39a3ee5e6b4b0d3255bfef95601890afd80709
/ada/tree/uploads/da39a3ee5e6b4b0d3255bfef95601890afd80709/plan.pdf
"""

ORDINARY = """
/
/2024/05/17/how-tide-pools-form-and-why-they-matter-in-2024
/How-To-Install-PostgreSQL-16-On-Ubuntu-24-04-LTS
/search?q=api+key+rotation&keyword=token&author=ada&monkey=1&design=flat&page=2
/a?token=
/a?code=en&session=2024&sort_key=title
/a?utm_source=news&gclid=Cj0KCQjw8vKx3TbW7mRj0yLcP5hNfD2sGu9aEw
/10.1016/S0140-6736(20)30183-5
/doi/10.1002/1097-0142(195009)3:5%3C779::AID-CNCR2820030504%3E3.0.CO;2-X
/news/20240517093000/tides
/questions/11227809/why-is-the-tide-late
/seasons/2023-2024/tides
/api/java.util.concurrent.ThreadPoolExecutor.html
/dist/tides-3.12.1.tar.gz
/wiki/Help:Contents
/vuln/CVE-2024-3094
/abs/2106.09685v2
/wiki/List_of_Intel_Core_i7_processors_(2008%E2%80%932020)
/wiki/Donaudampfschifffahrtsgesellschaftskapit%C3%A4n
/wiki/%E6%BD%AE%E9%96%93%E5%B8%B6%E7%9A%84%E7%94%9F%E7%89%A9%E5%A4%9A%E6%A8%A3%E6%80%A7
/api/AbstractAnnotationConfigDispatcherServletInitializer.html
/API/WebGL2RenderingContext/getActiveUniformBlockParameter
/api/XMLHttpRequestEventTarget#dom-xmlhttprequest-getallresponseheaders
/api/ERR_SSL_VERSION_OR_CIPHER_MISMATCH
/ada/tides/commit/da39a3ee5e6b4b0d3255bfef95601890afd80709
/ada/tides/blob/da39a3ee5e6b4b0d3255bfef95601890afd80709/README.md#L10
/ada/tides/compare/main...da39a3ee5e6b4b0d3255bfef95601890afd80709
/tides.git/commit/?id=da39a3ee5e6b4b0d3255bfef95601890afd80709
/rindfleischetikettierungsueberwachungsaufgaben?ref=newsletter&order_key=price
/ada/auth/commit/da39a3ee5e6b.patch
/a?tokenizer=bpe&zip_code=123456&share=facebook
/docs/auth/password-reset/configuration
/docs/tokens#access_token
/go?next=https%3A%2F%2Fexample.net%2Ftide-pools%3Fpage%3D2
/packages/tides-2.4.6-cp311-cp311-manylinux_2_17_x86_64.whl
"""


@pytest.mark.parametrize("path", CREDENTIALS.split())
def test_credentials_are_spotted(path):
    assert looks_like_credential(f"https://example.org{path}")


@pytest.mark.parametrize("path", ORDINARY.split())
def test_ordinary_urls_pass(path):
    assert not looks_like_credential(f"https://example.org{path}")


def test_a_commit_hash_passes_on_a_host_of_repositories():
    assert not looks_like_credential(f"https://raw.githubusercontent.com/ada/tides/{'da39a3ee5e' * 4}/README.md")


def test_a_password_in_a_nested_url_counts():
    assert looks_like_credential("https://example.org/go?u=https://ada:pw@example.net/")


def test_a_random_subdomain_counts_but_a_registered_domain_does_not():
    assert looks_like_credential("https://k3x9q2mz7w1v.tunnel.example/")
    assert not looks_like_credential("https://www.k3x9q2mz7w1v.org/")


@pytest.mark.parametrize(
    "alphabet",
    [
        string.digits,
        "0123456789abcdef",
        string.ascii_lowercase,
        string.ascii_uppercase + "234567",
        string.ascii_lowercase + string.digits,
        string.ascii_letters + string.digits + "-_",
    ],
)
@pytest.mark.parametrize("length", [10, 16, 43])
@pytest.mark.parametrize("place", ["/x/", "/x?id="])
def test_nearly_all_random_tokens_are_spotted(alphabet, length, place):
    rng = random.Random(0)
    urls = [f"https://example.org{place}{''.join(rng.choices(alphabet, k=length))}" for _ in range(300)]
    assert sum(map(looks_like_credential, urls)) >= 0.98 * len(urls)


def test_any_text_gets_a_verdict():
    rng = random.Random(0)
    parts = [*"a1/?#&=;%[]:@. \né", "//", "key="]
    texts = ["".join(rng.choices(parts, k=rng.randrange(40))) for _ in range(2000)]
    assert set(map(looks_like_credential, texts)) == {True, False}
