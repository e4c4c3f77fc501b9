import pickle
import shutil
import signal
import subprocess
import sys
from _thread import interrupt_main
from functools import partial
from math import inf
from threading import Timer

import clingo
import pytest

import trcd_asp as trcd
from tests.asp import ENCODINGS, answer_sets
from trcd_asp.errors import TimeLimitError
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer, solve
from trcd_asp.solver.subprocess import run_in_child
from trcd_asp.solver.terms import AspTerm, term
from trcd_asp.solver.user_programs import Interface, ProgramText

PIGEONS = "1 { in(P, 1..19) } 1 :- P = 1..20. :- in(P, H), in(Q, H), P < Q."


def program(text):
    return Program([], user_files=[ProgramText("own.lp", text)], interface=Interface((), ("a/0", "b/0")))


def python(script, folder):
    return subprocess.run(
        [sys.executable, "-I", "-c", script], cwd=folder, capture_output=True, text=True, timeout=60
    )


def test_values_come_back_as_they_went_in():
    values = ('"). :- a. %\n\\', "größe\t", -3, (1,), (), AspTerm("one"), term("f", ("a", 2)))
    assert last_answer(Program([], [term("p", *values)], ["p/7"]))["p"] == [values]
    beside = Program([], [term("p", *values)], ["p/7"], [ProgramText("own.lp", "")])
    assert last_answer(beside)["p"] == [values]


def test_an_integer_that_clingo_would_wrap_is_refused():
    with pytest.raises(trcd.LimitError):
        last_answer(Program([], [term("p", 2**31)]))


def test_one_grounding_answers_under_many_assumptions():
    grounding = Grounding(program("{ a }. b :- a."))
    a, b = grounding.literals("a", 0)[()], grounding.literals("b", 0)[()]
    assert grounding.truths([b], [a]) == [True]
    assert grounding.truths([b], [-a]) == [False]
    assert grounding.truths([b], [a, -b]) is None


def test_a_child_process_gives_the_same_answers():
    choice = program("{ a(1..3) }.")
    assert list(solve(choice, size=inf)) == list(Grounding(choice).answers())


def test_the_time_limit_stops_a_search():
    with pytest.raises(TimeLimitError):
        list(Grounding(program(PIGEONS)).answers(time_limit=0.1))


def test_the_time_limit_stops_an_endless_grounding():
    with pytest.raises(TimeLimitError):
        list(solve(program("p(0). p(X + 1) :- p(X)."), size=inf, time_limit=0.5))


def test_a_search_that_is_not_over_at_once_is_finished():
    for pigeons, fits in (7, True), (8, False):
        text = PIGEONS.replace("19", "7").replace("20", str(pigeons))
        assert (Grounding(program(text)).truths([]) is not None) == fits
    seatings = Grounding(program(PIGEONS.replace("19", "5").replace("20", "5")))
    assert len(seatings.all_truths([])) == len({answer.atoms for answer in seatings.answers()}) == 120


@pytest.mark.parametrize("search", [lambda g: g.truths([]), lambda g: list(g.answers())])
def test_ctrl_c_stops_a_search(search):
    grounding = Grounding(program(PIGEONS))
    with pytest.raises(KeyboardInterrupt):
        Timer(0.1, interrupt_main).start()
        search(grounding)


def test_ctrl_c_stops_equivalence_under_a_hard_constraint(tmp_path):
    (tmp_path / "hard.lp").write_text(PIGEONS.replace(":- in(P", ":- edge(_, _), in(P"))
    with pytest.raises(KeyboardInterrupt):
        Timer(1.5, interrupt_main).start()
        trcd.equivalence_class("A -> B", knowledge={"constraints": tmp_path / "hard.lp"})


def interrupted_grounding(rules, ending, folder):
    """Run a script whose `ground` gets Ctrl-C once clingo has started on these rules."""
    script = f"""if True:
        import sys, _thread, clingo
        sys.path.insert(0, {str(ENCODINGS.parent)!r})
        from trcd_asp.cli import main
        from trcd_asp.solver.grounding import Grounding, Program, read_program
        read_program("own.lp")  # which has clingo ground an empty program
        real = clingo.Control.ground
        def interrupted(control, **manner):
            _thread.interrupt_main()
            real(control, **manner)
            print("ground to the end")
        def ground(*_):
            clingo.Control.ground = interrupted
            Grounding(Program([], user_files=["own.lp"]))
    """
    (folder / "own.lp").write_text(rules)
    return python(f"{script}\n{ending}", folder)


def test_after_ctrl_c_a_script_ends_in_order_with_its_own_exit_code(tmp_path):
    ending = "try: ground()\nexcept KeyboardInterrupt: sys.exit(7)"
    run = interrupted_grounding("p(1..700). q(X, Y) :- p(X), p(Y).", ending, tmp_path)
    assert (run.returncode, run.stdout, run.stderr) == (7, "ground to the end\n", "")


def test_ctrl_c_ends_the_command_though_its_grounding_would_never_end(tmp_path):
    run = interrupted_grounding(
        "p(0). p(f(X)) :- p(X).", "main._run = ground; sys.exit(main.main())", tmp_path
    )
    assert (run.returncode, run.stdout, run.stderr) == (130, "", "trcd-asp: interrupted\n")


def test_a_child_ends_when_the_pipe_from_its_parent_closes():
    job = partial(solve, program(PIGEONS))
    command = [sys.executable, "-m", run_in_child.__module__]
    run = subprocess.run(
        command, input=pickle.dumps(job), cwd=ENCODINGS.parent, capture_output=True, timeout=60
    )
    assert (run.returncode, run.stdout) == (-signal.SIGTERM, b"")


def test_fresh_names_make_no_fresh_symbols(monkeypatch):
    texts, ground = [], clingo.Control.ground

    def recording(control, **manner):
        ground(control, **manner)
        texts.extend(str(atom.symbol) for atom in control.symbolic_atoms)

    monkeypatch.setattr(clingo.Control, "ground", recording)
    assert len(trcd.equivalence_class("fresh_a -> fresh_b <- fresh_c").compelled) == 2
    answer = trcd.separated("fresh_a -> fresh_b; fresh_c", "fresh_a", "fresh_c")
    assert answer.independent
    assert '"fresh_a"' in answer.program()
    assert len(trcd.learn(" -> ".join(f"fresh_{number}" for number in range(12))).dependencies) == 11
    assert texts
    assert "fresh_" not in "".join(texts)


def test_encodings_compare_names_in_their_own_order():
    names = ["b", "a b", 'a"', "a#", "é", "a", "Z", "a\n", *map(str, range(8, 12))]
    grounding = Grounding(Program(["ground/dags_from_facts"], [term("vertex", name) for name in names]))
    assert set(grounding.literals("unlinked", 2)) == {(a, b) for a in names for b in names if a < b}


def test_a_checkout_needs_no_symbolic_links():
    folders = [ENCODINGS, ENCODINGS.with_name("trcd_asp")]
    assert [path for folder in folders for path in folder.rglob("*") if path.is_symlink()] == []


def test_a_copy_that_only_sys_path_knows_is_found_by_the_child_too(tmp_path):
    for name in "trcd_asp", "encodings":
        shutil.copytree(ENCODINGS.parent / name, tmp_path / "copy" / name, symlinks=True)
    with next((tmp_path / "copy" / "encodings").rglob("vocabulary.lp")).open("a") as file:
        file.write('variable("of the copy").')
    script = (
        "import sys; sys.path.insert(0, 'copy'); import trcd_asp;"
        "print(trcd_asp.ask('A; B', '#show V : variable(V).'))"
    )
    run = python(script, tmp_path)
    assert "of the copy" in run.stdout, run.stderr


def test_a_child_that_dies_is_reported_with_its_own_words(tmp_path, monkeypatch):
    (tmp_path / "clingo.py").write_text("raise ImportError('built for another machine')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(trcd.TrcdError, match="built for another machine"):
        last_answer(program("a."), size=inf)


def test_encodings_in_folders_include_each_other_as_under_plain_clingo(tmp_path, monkeypatch):
    files = {"x/top": '#include "../y/low.lp".\n#include "side.lp".\n', "y/low": "{ low }.\n"}
    for name, text in {**files, "x/side": '#include "../y/low.lp".\nside :- low.\n'}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.lp").write_text(text)
    monkeypatch.setattr("trcd_asp.solver.program._ENCODINGS", tmp_path)
    monkeypatch.setattr("tests.asp.ENCODINGS", tmp_path)
    ours = sorted(
        sorted(map(str, answer.atoms)) for answer in solve(Program(["x/top"], show=["low/0", "side/0"]))
    )
    assert ours == answer_sets("x/top", "", "low", "side") == [[], ["low", "side"]]
    assert Program(["x/top"]).text().count("{ low }") == 1
