"""Grounding and solving in this process."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import clingo

from trcd_asp.errors import InputError, TimeLimitError
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import Decoder, Term
from trcd_asp.solver.user_files import load

T = TypeVar("T")
Arguments = tuple[Any, ...]

_POLL_SECONDS = 0.05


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
            if isinstance(atom, Term):
                groups.setdefault(atom.name, []).append(atom.arguments)
        return groups

    def __getitem__(self, name: str) -> list[Arguments]:
        return self._by_name.get(name, [])


class Grounding:
    """A program that is ground once, and then solved under any number of assumptions.

    Nothing interrupts grounding, so a program of unknown size belongs in `isolation`.
    """

    def __init__(self, program: Program, options: Sequence[str] = ()) -> None:
        self.messages: list[str] = []
        """What the grounder remarked. Our own encodings give it no cause."""
        messages = self.messages
        self._decoder = Decoder()
        self._configured: tuple[int, str] | None = None
        copies: dict[str, str] = {}

        def log(_: object, text: str) -> None:
            for copy, path in copies.items():
                text = text.replace(copy, path)
            messages.append(text.strip())

        self._control = clingo.Control(list(options), logger=log)
        self._control.add(program.own_text())
        try:
            for path in program.user_files:
                load(self._control, path, copies)
            self._control.ground()
        except RuntimeError as error:
            report = "\n".join(messages) or str(error)
            raise (InputError if program.user_files else RuntimeError)(report) from None

    def facts(self, name: str, arity: int) -> list[Arguments]:
        """The atoms of one predicate that grounding alone proved."""
        atoms = self._control.symbolic_atoms.by_signature(name, arity)
        return [self._decoder.arguments(atom.symbol) for atom in atoms if atom.is_fact]

    def literals(self, name: str, arity: int) -> dict[Arguments, int]:
        """The solver's literal for each atom of one predicate that may hold."""
        atoms = self._control.symbolic_atoms.by_signature(name, arity)
        return {self._decoder.arguments(atom.symbol): atom.literal for atom in atoms if atom.literal}

    def truths(self, literals: Sequence[int], assumptions: Sequence[int] = ()) -> list[bool] | None:
        """Which literals hold in the first answer set, or None if there is none. The fastest way to read."""
        with closing(self.each_truths(literals, assumptions, limit=1)) as found:
            return next(found, None)

    def each_truths(
        self, literals: Sequence[int], assumptions: Sequence[int] = (), limit: int = 0
    ) -> Generator[list[bool], None, None]:
        """The same for up to `limit` answer sets (0 is all)."""
        return self._search(lambda model: [*map(model.is_true, literals)], assumptions, limit, "auto", None)

    def answers(
        self,
        assumptions: Sequence[int] = (),
        *,
        limit: int = 0,
        mode: str = "auto",
        time_limit: float | None = None,
    ) -> Generator[AnswerSet, None, None]:
        """Stream up to `limit` answer sets (0 is all), under clingo's `--enum-mode`.

        With a `time_limit`, which may be infinite, the search also stops at Ctrl-C.
        """
        return self._search(self._answer_set, assumptions, limit, mode, time_limit)

    def _answer_set(self, model: clingo.Model) -> AnswerSet:
        atoms = tuple([self._decoder[symbol] for symbol in model.symbols(shown=True)])
        return AnswerSet(atoms, tuple(model.cost), model.optimality_proven)

    def _search(
        self,
        read: Callable[[clingo.Model], T],
        assumptions: Sequence[int],
        limit: int,
        mode: str,
        time_limit: float | None,
    ) -> Generator[T, None, None]:
        self._configure(limit, mode)
        with self._control.solve(assumptions, yield_=True, async_=time_limit is not None) as handle:
            yield from map(read, handle if time_limit is None else _models_within(handle, time_limit))

    def _configure(self, limit: int, mode: str) -> None:
        if self._configured != (limit, mode):
            settings: Any = self._control.configuration.solve
            settings.models, settings.enum_mode = self._configured = limit, mode


def _models_within(handle: clingo.SolveHandle, seconds: float) -> Iterator[clingo.Model]:
    """Only the time spent waiting counts, so the caller may read at leisure."""
    remaining = seconds
    while True:
        deadline = time.monotonic() + remaining
        handle.resume()
        while time.monotonic() < deadline:
            if handle.wait(_POLL_SECONDS):
                break
        else:
            raise TimeLimitError(f"the solver did not finish within {seconds:g} s")
        if (model := handle.model()) is None:
            return
        remaining = deadline - time.monotonic()
        yield model


def derive(program: Program) -> AnswerSet:
    """The one answer set of a program that makes no choices."""
    (answer,) = Grounding(program).answers(limit=1)
    return answer
