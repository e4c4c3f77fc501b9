"""Plain values as clingo's symbols, and back."""

from collections.abc import Mapping
from operator import index
from typing import Any

from clingo import Function, Number, String, Symbol, SymbolType

from trcd_asp.solver.terms import PREFIX, AspTerm, checked


class Symbols:
    """Converts each shared subterm once, as calls into clingo are slow. Any `ranks` stand for the names."""

    def __init__(self, ranks: Mapping[str, str] | None) -> None:
        self._ranks = ranks
        self._symbols: dict[Any, Symbol] = {}
        self._values: dict[Symbol, Any] = {}
        for name in ranks or ():
            self._symbol(name)

    def function(self, name: str, arguments: tuple[Any, ...]) -> Symbol:
        """The symbol of an atom, a function or, without a name, a tuple."""
        return Function(name, [self._symbol(each) for each in arguments])

    def value(self, symbol: Symbol) -> Any:
        value = self._values.get(symbol)
        if value is None:
            value = self._values[symbol] = self._decoded(symbol)
        return value

    def arguments(self, symbol: Symbol) -> tuple[Any, ...]:
        return tuple([self.value(each) for each in symbol.arguments])

    def _symbol(self, value: Any) -> Symbol:
        symbol = self._symbols.get(value)
        if symbol is None:
            if not isinstance(value, tuple | str):
                value = index(value)  # so that a bool or one of numpy's integers comes back as an int
            symbol = self._symbols[value] = self._encoded(value)
            self._values[symbol] = value
        return symbol

    def _encoded(self, value: Any) -> Symbol:
        if isinstance(value, AspTerm):
            return self.function(*value)
        if isinstance(value, tuple):
            return self.function("", value)
        if isinstance(value, str):
            # No atom holds a name that has no rank.
            return String(checked(value) if self._ranks is None else self._ranks.get(value, ""))
        return Number(checked(value))

    def _decoded(self, symbol: Symbol) -> Any:
        match symbol.type:
            case SymbolType.Function:
                name, arguments = symbol.name.removeprefix(PREFIX), self.arguments(symbol)
                return AspTerm(name if symbol.positive else f"-{name}", arguments) if name else arguments
            case SymbolType.String:
                return symbol.string
            case SymbolType.Number:
                return symbol.number
        return AspTerm(str(symbol))  # #inf or #sup
