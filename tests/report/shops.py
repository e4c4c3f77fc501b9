"""A small panel with a known story, and a way to read a report's text."""

import re
from functools import cache

import numpy as np
import pandas as pd
from bs4 import BeautifulSoup

import trcd_asp as trcd
from tests.samples import noise

SCHEMA = {
    "time": "year",
    "entities": {
        "Shop": {
            "key": "shop",
            "where": {"year": {"min": 1992}, "shop": {"exclude": ["Secret Street"]}},
            "attributes": {
                "rain": {},
                "visits": {"unit": "visits"},
                "price": {"unit": "euros"},
                "sales": {"formula": "takings * 1000000", "unit": "euros"},
                "stock": {},
                "orders": {},
            },
        }
    },
}


@cache
def shops():
    """Its data and its result. Last year's visits lower sales directly, and yet raise them in all."""
    rain, visits, price, sales, stock, orders = noise(0, 6, 26, 25)
    for year in range(1, 26):
        visits[year] += 0.4 * visits[year - 1] - 0.8 * rain[year]
        sales[year] += 0.7 * sales[year - 1] + 2 * visits[year] - 0.6 * visits[year - 1] - price[year - 1]
    columns = {"rain": rain, "visits": visits, "price": price, "takings": 23 + sales}
    columns |= {"stock": stock, "orders": stock + orders}
    frame = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
    names = np.array(["Secret Street", *(f"Secret {number}" for number in range(24))])
    frame = frame.assign(year=1990 + frame.index // 25, shop=names[frame.index % 25])
    data = trcd.load_data(SCHEMA, {"Shop": frame})
    return data, trcd.learn(data, lag=1)


def parsed(source, **options):
    return BeautifulSoup(trcd.to_html(source, **options), "html.parser")


def said(element):
    return " ".join(element.get_text().split())


def numbers(element):
    found = re.findall(
        r"(?<![\w.])[-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?", said(element).replace("\u2212", "-")
    )
    return [float(each.replace(",", "")) for each in found]
