"""Every post of a thread is kept, however short, under a rule and its author's name."""

import pytest

from reliableweb import extract
from support.sites import CHINESE, CLUTTER, ENGLISH, article, read_case, site

URL = "https://example.org/shore/pools"
POSTS = [
    ("marina", " ".join(ENGLISH[:3])),
    ("otto", "Same here."),
    ("piet", ENGLISH[4]),
    ("quinn", "Set the port to 8021."),
    ("marina", "Thanks!"),
]
# How kinds of forum software mark a post up.
TEMPLATES = {
    "board": """<div class="post bg1" id="p{n}"><dl class="postprofile"><dt><a class="username"
        href="/memberlist?u={n}">{author}</a></dt><dd>Posts: 1{n}</dd><dd>Joined: May 2019</dd></dl>
        <div class="postbody"><ul class="post-buttons"><li><a href="/quote">Quote</a></ul>
        <div class="content">{text}</div><div class="signature">Sent from my boat</div></div></div>""",
    "tracker": """<div class="TimelineItem"><div class="timeline-comment" id="issuecomment-{n}">
        <div class="timeline-comment-header"><h3><a class="author" href="/{author}">{author}</a> commented
        <a href="#c{n}">May {n}</a></h3></div><table><tr><td class="comment-body markdown-body"><p>{text}</p></td></tr>
        </table><div class="comment-reactions"><button>Add reaction</button></div></div></div>""",
    "list": """<ul class="entries"><li class="entry"><div class="meta"><a href="/people/{author}">{author}</a>
        <time>May {n}</time></div><div class="text"><p>{text}</p></div>
        <a class="action" href="/r">Reply</a></li></ul>""",
    "hashed": """<div class="x1 k9"><div class="x2"><a href="/u/{author}">{author}</a> <span>{n} days ago</span></div>
        <div class="x3"><p>{text}</p></div><div class="x4"><button>Reply</button></div></div>""",
    "table": """<table id="post_{n}"><tr><td class="side"><div class="name"><a href="/space-uid-{n}.html">{author}</a>
        </div><p>Level 2</p></td><td class="main"><div class="time">2024-05-0{n}</div>
        <div class="t_f" id="postmessage_{n}"><table><tr><td>{text}</td></tr></table></div></td></tr>
        <tr><td></td><td><a href="/reply">Reply</a></td></tr></table>""",
    "mail": """<div class="email"><div class="email-header"><div class="email-author"><span>{author}</span></div>
        <div class="email-date">May {n}</div></div><div class="email-body">{text}</div></div>""",
    "tickets": """<div id="comment-{n}" class="activity-comment"><div class="action-head">
        <a href="/ViewProfile.jspa?name={author}">{author}</a> added a comment</div>
        <div class="action-body"><p>{text}</p></div></div>""",
    "microdata": """<div class="crawler-post" itemscope itemtype="https://schema.org/Comment"><div class="meta">
        <span itemprop="author"><span itemprop="name">{author}</span></span> <time>May {n}</time></div>
        <div class="post" itemprop="text"><p>{text}</p></div></div>""",
}


def thread(template, posts=POSTS):
    written = [template.format(n=n, author=author, text=text) for n, (author, text) in enumerate(posts, 1)]
    return site(f'<div class="thread">{"".join(written)}</div>')


def posts_in(html, url=URL):
    return extract(html, url).markdown.split("* * *")[1:]


@pytest.mark.parametrize("url", [URL, "https://example.org/shore/issues/12"], ids=["any-url", "thread-url"])
@pytest.mark.parametrize("template", TEMPLATES.values(), ids=TEMPLATES)
def test_each_post_stands_apart_with_its_author(template, url):
    found = posts_in(thread(template), url)
    assert len(found) == len(POSTS)
    for post, (author, text) in zip(found, POSTS, strict=True):
        assert author in post.partition(text)[0]
        assert text in post
        assert [clutter for clutter in CLUTTER if clutter in post] == []


def test_posts_in_chinese_are_kept():
    posts = [("海星", "".join(CHINESE[:3])), ("小蟹", "顶"), ("阿贝", "端口改成8021就行")]
    found = posts_in(thread(TEMPLATES["table"], posts), "https://bbs.example.org/thread-1.html")
    assert [(author in post, text in post) for post, (author, text) in zip(found, posts, strict=True)] == [
        (True, True)
    ] * 3


def test_a_single_short_reply_is_kept():
    assert "Same here." in posts_in(thread(TEMPLATES["tracker"], POSTS[:2]))[1]


def test_replies_are_kept_where_the_opening_post_has_markup_of_its_own():
    replies = "".join(TEMPLATES["tracker"].format(n=n, author=a, text=t) for n, (a, t) in enumerate(POSTS[1:]))
    opening = (
        f'<div class="issue"><a class="author" href="/ann">ann</a><div class="body">{article(ENGLISH[:3])}</div></div>'
    )
    found = posts_in(site(f"{opening}<div>{replies}</div>"), "https://example.org/shore/issues/12")
    assert [post.split()[0] for post in found] == ["**ann**", "**otto**", "**piet**", "**quinn**", "**marina**"]


def test_a_reply_keeps_its_code_and_headings_whatever_their_classes():
    text = '</p><h3 class="heading">Fix</h3><div class="runtime-code"><pre>port = 8021</pre></div><p class="x">Done.'
    last = posts_in(thread(TEMPLATES["tracker"], [*POSTS[:3], ("rosa", text)]))[-1]
    assert [part for part in ("### Fix", "port = 8021", "Done.") if part not in last] == []


def test_someone_who_is_quoted_or_mentioned_is_not_the_author():
    text = '<blockquote><a href="/u/marina">marina</a> wrote: why?</blockquote>Ask <a href="/u/piet">piet</a>.'
    found = posts_in(thread(TEMPLATES["board"], [*POSTS[:3], ("rosa", text)]))
    assert len(found) == 4
    assert found[-1].split()[0] == "**rosa**"


def answer(text, votes, classes="", comment=""):
    if comment:
        comment = (
            f'<ul class="comments-list"><li class="comment"><div class="comment-body"><span class="comment-copy">'
            f'{comment}</span> <a class="comment-user" href="/users/9/ida">ida</a></div></li></ul>'
        )
    return (
        f'<div class="answer {classes}"><div class="js-vote-count">{votes}</div>'
        f'<div class="post-body"><p>{text}</p></div>'
        f'<div class="user-details"><a href="/users/{votes}/sam">sam{votes}</a></div>{comment}</div>'
    )


def test_an_answer_has_its_score_and_the_accepted_mark():
    answers = answer("Use port 8021.", 41, "accepted-answer", "Not in version 3.") + answer("Reinstall.", 2)
    found = posts_in(site(f'<div class="question">{article(ENGLISH[:3])}</div><div id="answers">{answers}</div>'))
    assert [post.strip().splitlines()[0] for post in found[-3:]] == [
        "**sam41** (score 41, accepted answer)",
        "**ida** (reply)",
        "**sam2** (score 2)",
    ]
    assert "Not in version 3." in found[-2]


def test_a_list_of_common_questions_is_no_thread():
    pairs = "".join(
        f'<div class="question">Why {n}?</div><div class="answer"><p>{text}</p></div>' for n, text in enumerate(ENGLISH)
    )
    assert posts_in(site(pairs)) == []


def test_the_only_answer_is_kept():
    assert "8021" in extract(read_case("short-answer.html"), URL).markdown


def test_a_comment_that_corrects_an_answer_is_kept():
    text = extract(read_case("comments-on-answer.html"), URL).markdown
    places = [text.index(part) for part in ("score 412", "safe to share", "stopped working in version 3", "score -7")]
    assert places == sorted(places)
