"""Grounding and solving in this process."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from math import inf
from typing import Any, TypeVar

import clingo
from clingo.ast import ProgramBuilder

from trcd_asp.errors import InputError, TimeLimitError
from trcd_asp.solver.background import POLL_SECONDS, wait_for
from trcd_asp.solver.integers import Arithmetic, Costs, raise_fault
from trcd_asp.solver.program import Program
from trcd_asp.solver.symbols import Symbols
from trcd_asp.solver.terms import TOO_LARGE, AspTerm, ranked
from trcd_asp.solver.user_programs import read_program

T = TypeVar("T")
Arguments = tuple[Any, ...]

_FEW_CONFLICTS, _FEW_ANSWERS = "50", 16
"""A search that needs no more is over too soon to need stopping, or the thread that this takes."""
_ANY_CONFLICTS = "umax"


class TooHard(Exception):
    """A search used up its conflicts. Unlike a time limit, this happens alike on every machine."""


@dataclass(frozen=True)
class AnswerSet:
    """The shown atoms of one answer set. `answer["path"]` lists the arguments of its `path` atoms."""

    atoms: tuple[Any, ...]
    cost: tuple[int, ...] = ()
    optimal: bool = False

    @cached_property
    def _by_name(self) -> dict[str, list[Arguments]]:
        groups: dict[str, list[Arguments]] = {}
        for atom in self.atoms:
            if isinstance(atom, AspTerm):
                groups.setdefault(atom.name, []).append(atom.arguments)
        return groups

    def __getitem__(self, name: str) -> list[Arguments]:
        return self._by_name.get(name, [])


class Grounding:
    """A program that is ground once, and then solved under any number of assumptions.

    Ctrl-C ends every wait, but nothing stops grounding itself: a program of unknown size belongs in `solve`.
    A caller that knows the program to be `small` saves the cost of a thread.
    """

    def __init__(self, program: Program, options: Sequence[str] = (), *, small: bool = False) -> None:
        self.messages: list[str] = []
        """What the grounder remarked. Our own encodings give it no cause."""
        self._program, self._options = program, options
        self._small = small or (program.small and not program.user_files)
        self._users = [*map(read_program, program.user_files)]
        # A user's rules may mention any name, so beside them the names stay.
        self._text, ranks = (
            (program.own_text(), None) if self._users else ranked(program.own_text(), program.facts)
        )
        self._symbols = Symbols(ranks)
        self._ready: clingo.Control | None = self._ground()

    def _ground(self) -> clingo.Control:
        messages, users = self.messages, self._users

        def log(_: object, text: str) -> None:
            for user in users:
                text = user.retitled(text)
            messages.append(text.strip())

        # Where rules are left out, others mention atoms that nothing derives.
        control = clingo.Control([*self._options, *["--warn=no-atom-undefined"] * (not users)], logger=log)
        self._settings = {"solve_limit": _ANY_CONFLICTS, "enum_mode": "auto"}
        self._costs, started = Costs(), time.monotonic()

        def ground() -> None:
            control.add(self._text)
            if users:
                control.ground(context=Arithmetic())
                raise_fault(control)
            else:
                self._state_facts(control)
                control.ground()

        try:
            if users:
                control.register_observer(self._costs)
                with ProgramBuilder(control) as builder:
                    for user in users:
                        for statement in user.statements(self._program.interface):
                            builder.add(statement)
            ground() if self._small else wait_for(ground)
        except ArithmeticError as error:
            raise InputError(str(error)) from None
        except RuntimeError as error:
            raise self._failure(error) from None
        self._slow_start = not self._small and time.monotonic() - started > POLL_SECONDS
        return control

    def _state_facts(self, control: clingo.Control) -> None:
        """This is quicker than to have clingo parse them."""
        with control.backend() as backend:
            for fact in self._program.facts:
                backend.add_rule([backend.add_atom(self._symbols.function(*fact))])

    @property
    def _control(self) -> clingo.Control:
        self._ready = self._ready or self._ground()
        return self._ready

    def _failure(self, error: RuntimeError) -> Exception:
        report = "\n".join(self.messages) or str(error)
        if self._users and "too large" in str(error):
            titles = ", ".join(user.title for user in self._users)
            report = f"{titles}: a sum of weights {TOO_LARGE}"
        return InputError(report) if self._users else RuntimeError(report)

    def facts(self, name: str, arity: int) -> list[Arguments]:
        """The atoms of one predicate that grounding alone proved."""
        return [self._symbols.arguments(atom.symbol) for atom in self._atoms(name, arity) if atom.is_fact]

    def literals(self, name: str, arity: int) -> dict[Arguments, int]:
        """The solver's literal for each atom of one predicate that may hold."""
        return {
            self._symbols.arguments(atom.symbol): literal
            for atom in self._atoms(name, arity)
            if (literal := atom.literal)
        }

    def literal(self, atom: AspTerm) -> int:
        """The same for one atom. It is 0 if the atom cannot hold."""
        symbol = self._symbols.function(self._program.reads(atom.name), atom.arguments)
        found = self._control.symbolic_atoms[symbol]
        return 0 if found is None else found.literal

    def _atoms(self, name: str, arity: int) -> Iterator[clingo.SymbolicAtom]:
        return self._control.symbolic_atoms.by_signature(self._program.reads(name), arity)

    def register(self, propagator: Any) -> None:
        """Let a propagator take part in all further searches."""
        self._control.register_propagator(propagator)

    def configure(self, settings: Mapping[str, str]) -> None:
        """Change the options of clingo's `solver` group for all further searches."""
        for key, value in settings.items():
            setattr(self._control.configuration.solver, key, value)

    def truths(self, literals: Sequence[int], assumptions: Sequence[int] = ()) -> list[bool] | None:
        """Which literals hold in the first answer set, or None if there is none. The fastest way to read."""
        return next(iter(self.all_truths(literals, assumptions, limit=1)), None)

    def all_truths(
        self, literals: Sequence[int], assumptions: Sequence[int] = (), limit: int = 0
    ) -> list[list[bool]]:
        """The same for up to `limit` answer sets (0 is all)."""
        read = partial(_truths, literals)
        if (at_once := self._at_once(read, assumptions, limit, "auto")) is not None:
            return at_once
        found: list[list[bool]] = []
        with self._start(assumptions, limit, async_=True, on_model=lambda m: found.append(read(m))) as handle:
            while not handle.wait(POLL_SECONDS):
                pass
        return found

    def each_truths(self, literals: Sequence[int]) -> Generator[list[bool], None, None]:
        """The same for all, as a stream."""
        return self._search(partial(_truths, literals), (), 0, "auto", inf)

    def answers(
        self, assumptions: Sequence[int] = (), *, limit: int = 0, mode: str = "auto", time_limit: float = inf
    ) -> Generator[AnswerSet, None, None]:
        """Stream up to `limit` answer sets (0 is all), under clingo's `--enum-mode`."""
        return self._search(self._answer_set, assumptions, limit, mode, time_limit)

    def optimum(
        self, assumptions: Sequence[int], conflicts: int | None, time_limit: float | None = None
    ) -> AnswerSet | None:
        """An optimal answer set, if there is any. A search that needs more conflicts is `TooHard`.

        Without a time limit it takes no thread and ignores Ctrl-C, so the conflicts must be few.
        """
        best, limit = None, _ANY_CONFLICTS if conflicts is None else str(conflicts)
        with self._start(assumptions, 0, "auto", limit, yield_=True, async_=time_limit is not None) as handle:
            for model in handle if time_limit is None else _models_within(handle, time_limit):
                best = self._answer_set(model)
            if not handle.get().exhausted:
                raise TooHard
        return best

    def possible(self) -> AnswerSet:
        """The shown atoms that hold in some answer set, of which there must be one."""
        estimates = self._search(lambda model: model.symbols(shown=True), (), 0, "brave", inf)
        (symbols,) = deque(estimates, maxlen=1)
        return AnswerSet(tuple([self._symbols.value(symbol) for symbol in symbols]))

    def _answer_set(self, model: clingo.Model) -> AnswerSet:
        atoms = tuple([self._symbols.value(symbol) for symbol in model.symbols(shown=True)])
        cost = self._costs.of(model) if self._users else tuple(model.cost)
        return AnswerSet(atoms, cost, model.optimality_proven)

    def _search(
        self,
        read: Callable[[clingo.Model], T],
        assumptions: Sequence[int],
        limit: int,
        mode: str,
        time_limit: float,
    ) -> Generator[T, None, None]:
        if time_limit > 0 and (found := self._at_once(read, assumptions, limit, mode)) is not None:
            yield from found
            return
        with self._start(assumptions, limit, mode, yield_=True, async_=True) as handle:
            yield from map(read, _models_within(handle, time_limit))

    def _at_once(
        self, read: Callable[[clingo.Model], T], assumptions: Sequence[int], limit: int, mode: str
    ) -> list[T] | None:
        """The whole result of a search, if it is a short one."""
        with self._start(assumptions, limit, mode, _FEW_CONFLICTS, yield_=True) as handle:
            found = [*map(read, islice(handle, _FEW_ANSWERS))]
            ended = len(found) < _FEW_ANSWERS and (0 < limit == len(found) or handle.get().exhausted)
        return found if ended else None

    def _start(
        self,
        assumptions: Sequence[int],
        limit: int,
        mode: str = "auto",
        conflicts: str = _ANY_CONFLICTS,
        **manner: Any,
    ) -> clingo.SolveHandle:
        control = self._control
        for key, value in ("models", str(limit)), ("enum_mode", mode), ("solve_limit", conflicts):
            if self._settings.get(key) != value:
                setattr(control.configuration.solve, key, value)
                self._settings[key] = value
        start: Callable[[], Any] = partial(control.solve, assumptions, **manner)
        if self._slow_start:
            # The first start preprocesses. After Ctrl-C that runs on, so the next use grounds anew.
            self._ready, start = None, partial(wait_for, start)
        try:
            handle: clingo.SolveHandle = start()
        except RuntimeError as error:
            raise self._failure(error) from None
        self._ready, self._slow_start = control, False
        return handle


def out_of_time(seconds: float) -> TimeLimitError:
    return TimeLimitError(f"the solver did not finish within {seconds:g} s")


def _truths(literals: Sequence[int], model: clingo.Model) -> list[bool]:
    return [*map(model.is_true, literals)]


def _models_within(handle: clingo.SolveHandle, seconds: float) -> Iterator[clingo.Model]:
    """Only the time spent waiting counts, so the caller may read at leisure."""
    remaining = seconds
    while True:
        deadline = time.monotonic() + remaining
        handle.resume()
        while time.monotonic() < deadline:
            if handle.wait(POLL_SECONDS):
                break
        else:
            raise out_of_time(seconds)
        if (model := handle.model()) is None:
            return
        remaining = deadline - time.monotonic()
        yield model
