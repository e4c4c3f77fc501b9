import numpy as np
import pandas as pd
from trcd_asp.citests.fit import PANEL

import trcd_asp as trcd


def test_products_of_labels_are_all_held_though_they_fill_several_panels():
    random, rows, labels = np.random.default_rng(0), 12_000, 11
    a, b, c = random.integers(labels, size=(3, rows))
    assert 3 * (labels - 1) ** 2 > PANEL + (labels - 1) ** 2
    shared = sum(random.normal(size=(labels, labels))[pair] for pair in ((a, b), (b, c), (a, c)))
    x, y = shared + random.normal(size=(2, rows))
    frame = pd.DataFrame({"a": a, "b": b, "c": c}).astype("category").assign(x=x, y=y)
    assert trcd.ci_test(frame, "x", "y", ["a", "b"]).p_value < 1e-20
    assert trcd.ci_test(frame, "x", "y", ["a", "b", "c"]).p_value > 0.01
