"""Made-up pages of the usual kinds, each inside a site's clutter."""

from pathlib import Path

CLUTTER = ("Sign in", "We use cookies", "Most read", "Subscribe to our letter", "All rights reserved")
SUBJECTS = ("anemones", "limpets", "hermit crabs", "mussels", "barnacles", "sea stars", "blennies", "chitons")
ENGLISH = [
    f"At low water the {subject} of zone {zone} face heat, wind and rising salt, and they survive it by keeping still."
    for zone, subject in enumerate(SUBJECTS)
]
CHINESE = [
    f"退潮以后，第{number}处潮池的水温和盐度都会迅速上升，生活在这里的动物只能躲进石缝，等待海水回来。"
    for number in range(8)
]
JAPANESE = [
    f"潮が引くと、{number}番目の潮だまりでは水温と塩分が急に上がり、生き物は岩陰で次の満ち潮を待ちます。"
    for number in range(8)
]
THAI = [f"เมื่อน้ำลงอุณหภูมิในแอ่งหินที่{number}จะสูงขึ้นอย่างรวดเร็วและสัตว์ทะเลต้องหลบอยู่ตามซอกหินจนกว่าน้ำจะขึ้น" for number in range(8)]


def links(label, count):
    return "".join(f'<li><a href="/{label}/{number}">{label} {number}</a></li>' for number in range(count))


def site(content, title="Life in tide pools", head=""):
    return f"""<!doctype html><html><head><title>{title} | Shore</title>{head}</head><body>
<div class="top-bar"><a href="/">Shore</a> <a href="/login">Sign in</a></div>
<div class="menu"><ul>{links("Section", 40)}</ul></div>
<div class="cookie-notice"><p>We use cookies to improve your experience.</p><button>Accept</button></div>
<div class="page"><div class="content"><h1>{title}</h1>{content}</div>
<div class="sidebar"><h3>Most read</h3><ul>{links("Another story", 20)}</ul>
<form class="newsletter"><p>Subscribe to our letter</p><input name="email"><button>Go</button></form></div></div>
<div class="footer"><ul>{links("Legal", 10)}</ul><p>© Shore. All rights reserved.</p></div></body></html>"""


def article(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def manual(texts):
    return "".join(
        f"<section><h2>Step {number}</h2><p>{text}</p>"
        f'<div class="highlight"><pre>pool.fill({number})</pre></div></section>'
        for number, text in enumerate(texts)
    )


def thread(texts):
    return "".join(
        f'<div class="post"><div class="author"><a href="/u/{number}">user{number}</a></div>'
        f'<div class="message"><p>{text}</p></div><div class="actions"><a href="/reply">Reply</a></div></div>'
        for number, text in enumerate(texts)
    )


def product(texts):
    rows = "".join(f"<tr><th>Size {number}</th><td>{text}</td></tr>" for number, text in enumerate(texts[2:]))
    return (
        '<div class="price">$12.50</div><button>Add to cart</button>'
        f'<div class="description">{article(texts[:2])}</div><table class="specs">{rows}</table>'
    )


def listing(texts):
    return "".join(
        f'<div class="card"><h2><a href="/p/{number}">Pool {number}</a></h2><p>{text}</p></div>'
        for number, text in enumerate(texts)
    )


def linked_cards(texts):
    return "".join(
        f'<a class="card" href="/p/{number}"><h2>Pool {number}</h2><p>{text}</p></a>'
        for number, text in enumerate(texts)
    )


def read_case(name):
    """One of the small pages that once came out wrong."""
    return (Path(__file__).parent.parent / "samples" / "cases" / name).read_bytes()
