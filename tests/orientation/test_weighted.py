import pytest

import trcd_asp as trcd
from trcd_asp.solver import solve


def test_constraints_that_grow_without_end_cannot_hang_learn(tmp_path, monkeypatch):
    file = tmp_path / "mine.lp"
    file.write_text("far(A, 0) :- edge(A, _). far(B, N + 1) :- far(A, N), edge(A, B).")
    # Without adjacencies the file is harmless, so reading it does not find the fault.
    model = trcd.load_model(
        {
            "entities": {"Unit": {"attributes": ["A", "B"]}},
            "dependencies": ["A -> B"],
            "knowledge": {"constraints": str(file)},
        }
    )
    monkeypatch.setattr(solve, "VETTING_SECONDS", 1.0)
    with pytest.raises(trcd.LimitError, match=r"mine\.lp.*ever larger"):
        trcd.learn(model)
