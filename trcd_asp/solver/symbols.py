"""Facts, symbols, atoms and truth values through clingo's C interface, as clingo.h documents it.

Its Python classes wrap the same calls, but allocate for each one, which makes them four times as slow.
Only the calls that make something can fail.
"""

from collections.abc import Iterable, Iterator, Mapping
from operator import index
from typing import Any

import clingo
from clingo import _internal

from trcd_asp.solver.terms import PREFIX, Term, checked

_ffi: Any = vars(_internal)["_ffi"]
_lib: Any = vars(_internal)["_lib"]
_check: Any = vars(_internal)["_handle_error"]
_INFIMUM, _NUMBER, _STRING, _FUNCTION = (
    clingo.SymbolType[kind].value for kind in ("Infimum", "Number", "String", "Function")
)


class Symbols:
    """Maps plain values to symbols and back, each shared subterm once. Any `ranks` stand for the names."""

    def __init__(self, ranks: Mapping[str, str] | None) -> None:
        self._values = _Values()
        self._symbols = _Symbols(ranks, self._values)
        for name in ranks or ():
            self._symbols[name]

    def __getitem__(self, symbol: clingo.Symbol) -> Any:
        return self._values[symbol._rep]

    def state(self, control: clingo.Control, facts: Iterable[Term]) -> None:
        """Add facts to a program that is yet to be ground. This is eight times as fast as parsing them."""
        function, atom = self._symbols.function, _ffi.new("clingo_atom_t*")
        add_atom, add_rule = _lib.clingo_backend_add_atom, _lib.clingo_backend_rule
        with control.backend() as backend:
            handle = backend._rep
            for name, arguments in facts:
                symbol = function(name, arguments)
                _check(add_atom(handle, symbol, atom) and add_rule(handle, False, atom, 1, _ffi.NULL, 0))

    def literal(self, control: clingo.Control, atom: Term) -> int:
        """The solver's literal for one atom, or 0."""
        atoms, place = control.symbolic_atoms._rep, _ffi.new("clingo_symbolic_atom_iterator_t*")
        flag, literal = _ffi.new("bool*"), _ffi.new("clingo_literal_t*")
        _lib.clingo_symbolic_atoms_find(atoms, self._symbols.function(*atom)[0], place)
        if _lib.clingo_symbolic_atoms_is_valid(atoms, place[0], flag) and flag[0]:
            _lib.clingo_symbolic_atoms_literal(atoms, place[0], literal)
        return int(literal[0])

    def atoms(
        self, control: clingo.Control, name: str, arity: int, *, facts: bool
    ) -> Iterator[tuple[Any, int]]:
        """The arguments and the literal of each atom of a predicate, or of each that is a fact."""
        atoms, read = control.symbolic_atoms._rep, self._values.arguments
        signature, place = _ffi.new("clingo_signature_t*"), _ffi.new("clingo_symbolic_atom_iterator_t*")
        flag, symbol, literal = _ffi.new("bool*"), _ffi.new("clingo_symbol_t*"), _ffi.new("clingo_literal_t*")
        _lib.clingo_signature_create(name.encode(), arity, True, signature)
        _lib.clingo_symbolic_atoms_begin(atoms, signature, place)
        while _lib.clingo_symbolic_atoms_is_valid(atoms, here := place[0], flag) and flag[0]:
            if not facts or (_lib.clingo_symbolic_atoms_is_fact(atoms, here, flag) and flag[0]):
                _lib.clingo_symbolic_atoms_symbol(atoms, here, symbol)
                _lib.clingo_symbolic_atoms_literal(atoms, here, literal)
                yield read(symbol[0]), literal[0]
            _lib.clingo_symbolic_atoms_next(atoms, here, place)


def truths(literals: Iterable[int], model: clingo.Model) -> list[bool]:
    """Whether each of these literals holds."""
    return _each(_lib.clingo_model_is_true, model._rep, literals, "bool*")


def assigned(literals: Iterable[int], assignment: clingo.Assignment) -> list[bool]:
    """The same during a search, for the solver's own literals."""
    return _each(_lib.clingo_assignment_is_true, assignment._rep, literals, "bool*")


def solver_literals(literals: Iterable[int], init: clingo.PropagateInit) -> list[int]:
    return _each(_lib.clingo_propagate_init_solver_literal, init._rep, literals, "clingo_literal_t*")


def _each(call: Any, handle: Any, literals: Iterable[int], pointer: str) -> list[Any]:
    result = _ffi.new(pointer)
    return [call(handle, literal, result) and result[0] for literal in literals]


class _Symbols(dict[Any, int]):
    """A symbol is one integer. Each that is made here is noted in `values`."""

    def __init__(self, ranks: Mapping[str, str] | None, values: dict[int, Any]) -> None:
        self._ranks, self._values, self._made = ranks, values, _ffi.new("clingo_symbol_t*")

    def __missing__(self, value: Any) -> int:
        if isinstance(value, tuple):
            self.function(*value) if isinstance(value, Term) else self.function("", value)
        elif isinstance(value, str):
            # No atom holds a name that has no rank.
            text = checked(value) if self._ranks is None else self._ranks.get(value, "")
            _check(_lib.clingo_symbol_create_string(text.encode(), self._made))
        else:
            _lib.clingo_symbol_create_number(value := index(checked(value)), self._made)
        self[value] = symbol = self._made[0]
        self._values[symbol] = value
        return int(symbol)

    def function(self, name: str, arguments: Iterable[Any]) -> Any:
        """A pointer to the symbol, which holds until the next is made."""
        symbols = [*map(self.__getitem__, arguments)]
        _check(_lib.clingo_symbol_create_function(name.encode(), symbols, len(symbols), True, self._made))
        return self._made


class _Values(dict[int, Any]):
    """The value of each symbol."""

    def __init__(self) -> None:
        self._text, self._number, self._flag = _ffi.new("char**"), _ffi.new("int*"), _ffi.new("bool*")
        self._array, self._size = _ffi.new("clingo_symbol_t**"), _ffi.new("size_t*")

    def __missing__(self, symbol: int) -> Any:
        kind = _lib.clingo_symbol_type(symbol)
        value: Any
        if kind == _FUNCTION:
            _lib.clingo_symbol_name(symbol, self._text)
            if name := _ffi.string(self._text[0]).decode().removeprefix(PREFIX):
                _lib.clingo_symbol_is_positive(symbol, self._flag)
                value = Term(name if self._flag[0] else f"-{name}", self.arguments(symbol))
            else:
                value = self.arguments(symbol)
        elif kind == _STRING:
            _lib.clingo_symbol_string(symbol, self._text)
            value = _ffi.string(self._text[0]).decode()
        elif kind == _NUMBER:
            _lib.clingo_symbol_number(symbol, self._number)
            value = self._number[0]
        else:
            value = Term("#inf" if kind == _INFIMUM else "#sup")
        self[symbol] = value
        return value

    def arguments(self, symbol: int) -> tuple[Any, ...]:
        _lib.clingo_symbol_arguments(symbol, self._array, self._size)
        size = self._size[0]
        return tuple(map(self.__getitem__, _ffi.unpack(self._array[0], size))) if size else ()
