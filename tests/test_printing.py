"""Whatever a public function returns, and whatever that holds, reads well at a prompt."""

import inspect
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass

import trcd_asp as trcd
from tests.conftest import EXAMPLES
from trcd_asp.support.printing import SHOWN_LINES, SHOWN_WIDTH

CHAIN = "A -> B -> C"
RUN_FOR_THEIR_OUTPUT = {"reproduce", "save", "show_progress", "write_example", "write_tables"}
RAW = re.compile(r" at 0x|\b[A-Z]\w*\(\w+=")


def arguments(folder):
    model = trcd.load_model(EXAMPLES / "university.toml")
    data, learned = trcd.simulate(CHAIN), trcd.learn(CHAIN)
    trcd.save(learned, folder / "result.json")
    (folder / "table.csv").write_text("a,b\n1,2\n2,5\n3,4\n")
    on_a_model = "draw equivalence_class equivalent_models implications load_model sample_equivalent_models"
    exports = "to_asp to_dot to_frame to_networkx to_toml"
    return {
        **dict.fromkeys(f"{on_a_model} {exports} verify".split(), (model,)),
        "verify_marks": ("A -> C <- B; C -> D",),
        **dict.fromkeys(["check", "learn", "load_data"], (data,)),
        **dict.fromkeys(["assess", "ground_graph"], (CHAIN, data)),
        **dict.fromkeys(["separated", "separating_sets", "smallest_separating_set"], (CHAIN, "A", "C")),
        **dict.fromkeys(
            ["identify", "adjusts", "adjustment_sets", "smallest_adjustment_set"], (CHAIN, "A", "C")
        ),
        **dict.fromkeys(["ask", "export_question"], (CHAIN, "{ a }. #show a/0.")),
        **dict.fromkeys(["random_case", "random_model"], (2, 3)),
        "ci_test": (data, "A", "C"),
        "draft_schema": (folder / "table.csv",),
        "effect": (learned, data, "B", "C"),
        "equivalent": (CHAIN, "A -> B <- C"),
        "evaluate": (learned, CHAIN),
        "plan_experiments": (learned,),
        "to_html": (learned,),
        "explain": (learned, "A -> B"),
        "find_counterexample": ("A; B; C",),
        "find_pattern": ("A _||_ C | B",),
        "independent_of": (CHAIN, "A", "B"),
        "load_result": (folder / "result.json",),
        "random_schema": (2,),
        **dict.fromkeys(["simulate", "to_dagitty"], (CHAIN,)),
        "tagg": (model, "Student"),
    }


def ours(value):
    """The objects of our own classes that a user reaches from a result."""
    if type(value).__module__.startswith("trcd_asp"):
        yield value
    parts = ()
    if isinstance(value, trcd.Answer):
        parts = value.query, value.walk, value.witness()
    elif hasattr(value, "learner"):
        parts = value.learner, value.rules, value.derivations
    elif isinstance(value, trcd.Data):
        parts = value.schema, value.findings
    elif isinstance(value, trcd.Variable | trcd.Outcome) or hasattr(value, "atoms"):
        pass
    elif is_dataclass(value):
        parts = [getattr(value, field.name) for field in fields(value) if not field.name.startswith("_")]
    elif isinstance(value, Mapping):
        parts = value.items()
    elif isinstance(value, tuple | list | Iterator):
        parts = value
    for part in parts:
        yield from ours(part)


def test_every_public_function_returns_what_prints_readably(tmp_path):
    calls = arguments(tmp_path)
    assert {name for name in trcd.__all__ if inspect.isfunction(getattr(trcd, name))} == {
        *calls,
        *RUN_FOR_THEIR_OUTPUT,
    }
    raw = set()
    for name, given in calls.items():
        for value in ours(getattr(trcd, name)(*given)):
            shown = repr(value)
            if not shown or RAW.search(f"{shown} {value}") or shown.count("\n") > SHOWN_LINES:
                raw.add(f"{type(value).__module__}.{type(value).__name__}")
    assert sorted(raw) == []


def test_a_plain_model_prints_as_text_that_loads_again():
    model = trcd.load_model('"my A"(t-1) -> B -> C; D')
    assert repr(model) == '"my A"(t-1) -> B; B -> C; D'
    assert trcd.load_model(str(model)) == model


def test_a_long_result_is_cut_at_a_prompt_but_prints_whole():
    model = trcd.load_model(" -> ".join(f"v{number}" for number in range(100)))
    assert len(repr(model)) < SHOWN_WIDTH + 5 < len(str(model))
    found = trcd.equivalence_class(model)
    assert repr(found).splitlines() == [*str(found).splitlines()[:SHOWN_LINES], "..."]


def test_showing_a_stream_uses_nothing_up():
    stream = trcd.implications("A -> B -> C -> D")
    assert repr(stream) == "C _||_ A | B\nD _||_ A, B | C"
    assert str(next(stream)) == "C _||_ A | B"
    assert (repr(stream), len(list(stream)), repr(stream)) == ("D _||_ A, B | C", 1, "(none)")
