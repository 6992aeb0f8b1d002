"""A product keeps its price and its stock, and a listing those of each item."""

import json

import pytest

from reliableweb import extract
from support.sites import ENGLISH, article, read_case, site

URL = "https://example.org/shore/kettle"
DESCRIPTION = f'<div class="description">{article(ENGLISH)}</div>'


def json_ld(record):
    return f'<script type="application/ld+json">{json.dumps(record)}</script>'


def kettle(offers, name="Harbour kettle"):
    return {"@type": "Product", "name": name, "offers": offers}


def read(content, head="", title="Harbour kettle", **options):
    return extract(site(content, title, head), URL, **options).markdown


def cards(count):
    return "".join(
        f'<div class="card"><h3><a href="/p/{n}">Teapot {n}</a></h3><div class="price">£{n + 10}.25</div>'
        "<button>Add to basket</button></div>"
        for n in range(count)
    )


def test_price_and_stock_are_kept():
    text = extract(read_case("product-price.html"), URL).markdown
    assert "£34.50" in text
    assert "Currently unavailable" in text


@pytest.mark.parametrize("price", ["£34.50", "34,50 €", "1 299 zł", "CHF 34.–", "3450円", "R$ 34,50"])
def test_a_price_that_is_only_shown_is_kept(price):
    text = read(f'<div class="buy"><div class="price">{price}</div><div class="stock">3 left</div></div>{DESCRIPTION}')
    assert text.startswith(f"# Harbour kettle\n\n{price}\n\n3 left")


@pytest.mark.parametrize(
    ("offers", "line"),
    [
        ({"price": 34.5, "priceCurrency": "GBP", "availability": "https://schema.org/InStock"}, "34.50 GBP, in stock"),
        ({"price": "1299.00", "availability": "OutOfStock"}, "1299, out of stock"),
        ({"price": "1.299,00 €"}, "1.299,00 €"),
        ({"lowPrice": 9, "highPrice": 120, "priceCurrency": "usd"}, "9 to 120 USD"),
        ([{"price": 9, "priceCurrency": "USD"}, {"price": 1400, "priceCurrency": "JPY"}], "9 USD"),
        ({"priceSpecification": [{"price": 50, "priceType": "ListPrice"}, {"price": 40}]}, "40"),
        (
            [{"price": 5, "availability": "InStock"}, {"price": 5, "availability": "SoldOut"}],
            "5, some variants in stock",
        ),
    ],
)
@pytest.mark.parametrize("main_content", [True, False])
def test_a_price_that_is_only_in_json_ld_stands_under_the_headline(offers, line, main_content):
    text = read(DESCRIPTION, json_ld(kettle(offers)), main_content=main_content)
    assert f"# Harbour kettle\n\nPrice: {line}\n" in text


@pytest.mark.parametrize("offers", [{"price": 0}, {"price": "0.00"}, {"price": None}, {"price": [{}]}, "34", [], None])
def test_no_price_is_made_up(offers):
    assert "Price" not in read(DESCRIPTION, json_ld(kettle(offers)))


def test_the_price_of_a_subscription_is_not_an_articles():
    head = json_ld({"@type": "NewsArticle", "name": "Harbour kettle", "offers": {"price": 1}})
    assert "Price" not in read(DESCRIPTION, head)


def test_a_price_that_is_only_in_microdata_is_given():
    content = f"""<div itemscope itemtype="https://schema.org/Product"><meta itemprop="name" content="Harbour kettle">
        <div itemprop="offers" itemscope itemtype="https://schema.org/Offer"><meta itemprop="price" content="34.50">
        <meta itemprop="priceCurrency" content="GBP"><link itemprop="availability" href="https://schema.org/PreOrder">
        </div>{DESCRIPTION}</div>"""
    assert "Price: 34.50 GBP, pre-order" in read(content)


def test_a_price_that_is_only_in_open_graph_is_given():
    head = '<meta property="product:price:amount" content="34.5"><meta property="product:price:currency" content="GBP">'
    assert "Price: 34.50 GBP" in read(DESCRIPTION, head)


def test_of_several_stated_products_the_pages_own_is_given():
    head = json_ld([kettle({"price": 11}, "Teapot"), kettle({"price": 34}), kettle({"price": 12}, "Harbour mug")])
    text = read(DESCRIPTION, head)
    assert "Price: 34\n" in text
    assert "Teapot" not in text


def test_another_items_price_is_never_the_only_one():
    text = read(f'{DESCRIPTION}<div class="related">{cards(4)}</div>', json_ld(kettle({"price": 11}, "Teapot")))
    assert "£" not in text
    assert "Price" not in text


def test_the_products_price_is_told_from_those_of_other_items():
    text = read(f'<div class="related">{cards(4)}</div><div class="price">£34.50</div>{DESCRIPTION}')
    assert "£34.50" in text


def test_a_stated_name_stays_text():
    text = read(DESCRIPTION, json_ld(kettle({"price": 3}, "Kettle [free](https://example.com/)\n# \0<b>")))
    assert "[free](" not in text.replace("\\[free", "")
    assert "\n# <b>" not in text


@pytest.mark.parametrize("introduction", ["", DESCRIPTION], ids=["bare", "introduced"])
def test_each_item_of_a_listing_has_its_price_beside_it(introduction):
    text = read(f'{introduction}<div class="grid">{cards(24)}</div>', title="Teapots")
    assert [n for n in range(24) if f"Teapot {n}\n\n£{n + 10}.25" not in text] == []


def test_a_listing_that_is_only_in_json_ld_is_given():
    items = [
        {"@type": "ListItem", "item": kettle({"price": n + 5, "priceCurrency": "EUR"}, f"Teapot {n}")} for n in range(3)
    ]
    text = read(DESCRIPTION, json_ld({"@type": "ItemList", "itemListElement": items}), title="Teapots")
    assert text.endswith("- Teapot 0: 5 EUR\n- Teapot 1: 6 EUR\n- Teapot 2: 7 EUR")
