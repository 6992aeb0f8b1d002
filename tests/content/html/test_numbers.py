"""Numbers keep the meaning that styles gave them."""

import pytest

from support.markup import URL, markdown, rendered


@pytest.mark.parametrize(
    "old_price",
    [
        '<span style="text-decoration: line-through red">$14</span>',
        '<b style="text-decoration-line:line-through">$14</b>',
        '<span class="text-sm line-through">$14</span>',
        '<span class="price--strike">$14</span>',
        '<span class="Card_oldPrice__x1">$14</span>',
        '<span class="was">$14</span>',
        '<style>.x1 { text-decoration: line-through }</style><span class="x1">$14</span>',
        '<span class="line-through"><s>$14</s></span>',
    ],
)
def test_an_old_price_is_struck_out(old_price):
    page = rendered(f"<p>Now{old_price}<span>$9</span></p>")
    assert [struck.text for struck in page.iter("s")] == ["$14"]
    assert page.text_content().split() == ["Now", "$14", "$9"]


@pytest.mark.parametrize(
    "body",
    [
        '<p><span class="regular-price">$14</span></p>',
        '<p><span class="regular-price">$14</span> <span class="sale-price">$14</span></p>',
        '<p><span class="bold-price">$14</span> <span>$9</span></p>',
        '<p><span class="hover:line-through">$14</span></p>',
        '<p class="has-strike"><span>$14</span> <span>$9</span></p>',
    ],
)
def test_a_current_price_is_not_struck_out(body):
    assert "~~" not in markdown(body)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<span>$</span><span>12</span><span class="price-cents">99</span>', "$12.99"),
        ('<span class="a">$</span><span class="b">12</span><span class="c">99</span>', "$12.99"),
        ('$12<span class="x">99</span>', "$12.99"),
        ("$12<sup>99</sup>", "$12.99"),
        ("<sup>$</sup>1,946<sup>.95</sup>", "$1,946.95"),
        ('$12<span style="vertical-align: super">50</span>', "$12.50"),
        ('1.299<sup class="decimals">50</sup> €', "1.299,50 €"),
        ('<div>€</div><div class="integer">17</div>\n<div class="fraction">62</div>', "€17.62"),
        ('<span>12.</span><span class="fraction">99</span>', "12.99"),
        ('<span class="sr-only">$12.99</span><span aria-hidden="true">$<b>12</b><b>99</b></span>', "$12.99"),
    ],
)
def test_cents_are_set_apart_from_the_whole(body, expected):
    assert markdown(f"<div>{body}</div>") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("10<sup>12</sup>", "10<sup>12</sup>"),
        ('10<span style="vertical-align:super">6</span>', "10<sup>6</sup>"),
        ('10<span style="position:relative;top:-0.5em;font-size:75%">6</span>', "10<sup>6</sup>"),
        ('<style>.c4{vertical-align:super}</style>10<span class="c4">6</span>', "10<sup>6</sup>"),
        ('H<span class="subscript">2</span>O', "H<sub>2</sub>O"),
        ('412<a href="#n1">1</a> in all', "412[1] in all"),
        ('$412<sup><a href="#fn12">12</a></sup>', "$412[12]"),
        ('412<span class="footnote-ref">1</span>', "412[1]"),
        ('412<a href="#n1">1</a>(about)', "412[1]\\(about)"),
        ('See step <a href="#s2">2</a> below', "See step 2 below"),
    ],
)
def test_raised_numbers_and_marks_of_notes_stay_apart(body, expected):
    assert markdown(f"<p>{body}</p>") == expected


def test_the_mark_of_a_note_keeps_its_link():
    link = rendered('<p>412<a href="#n1">1</a></p>', include_links=True).find("p/a")
    assert (link.text, link.get("href")) == ("[1]", f"{URL}#n1")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<span style="display:block">Walk 12</span><span class="block">3 May</span>', "Walk 12  \n3 May"),
        ('<div class="flex"><span>places</span><span>left</span><b>4</b><b>5</b></div>', "places left **4** **5**"),
        ('<span class="date">Nov 15, 2019</span><span class="time">5:45</span>', "Nov 15, 2019 5:45"),
        ('<span>4.6</span><i class="star"></i><span>71</span>', "4.6 71"),
        ("<span>€89</span><span>€98</span>", "€89 €98"),
        ('<a href="/1">1</a><a href="/2">2</a>', "1 2"),
        ('<span lang="en">20</span><span style="color:red">24</span>年', "2024年"),
        ('<span class="c1">20</span><span class="c2">24</span>', "2024"),
        ('<div class="flex"><span>$</span><span>12</span><span>.99</span></div>', "$12.99"),
        ('<div class="flex"><span>S</span><span>e</span><span>a</span></div>', "Sea"),
    ],
)
def test_neighbours_are_parted_only_where_a_style_parts_them(body, expected):
    assert markdown(body) == expected
