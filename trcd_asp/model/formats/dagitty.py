"""Graphs as dagitty text, and as the DOT text from which it derives."""

import re
from collections import ChainMap
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import chain, pairwise, product
from typing import Any, NoReturn

from trcd_asp.errors import InputError
from trcd_asp.model.confounding import bidirected, common_cause
from trcd_asp.model.formats.graphs import OWN_ATTRIBUTE, Attributes, Graph
from trcd_asp.model.paths import PLAIN_ENTITY, Dependency, canonical
from trcd_asp.model.schema import DAG_MARKS, Schema

# In dagitty's quoted names a backslash is itself, unless a quote or a line break follows it.
_NAME = r'[\w.]+|"(?:\\"|[^"])*+"'
_DOT_NAME = r'[\w.]+|"(?:\\[\s\S]|[^"\\])*+"|<(?!-)(?:[^<>]|<[^<>]*>)*+>'
_COMMENT = r"(?://|#).*+|/\*(?s:.*?)\*/"
_OPENING = re.compile(
    rf"(?:\s|{_COMMENT})*+(?:strict\s+)?(p?dag|mag|pag|digraph|graph)\s*(?:{_NAME})?\s*\{{", re.IGNORECASE
)
_LINK = re.compile("[<@]?--?[>@]?")
_NEXT_SIGN = re.compile(r"\s*(\S?)")
_SHORT_MARKS = {"l": "latent", "u": "unobserved", "s": "selected", "e": "exposure", "o": "outcome"}
_SHORT_MARKS |= {"source": "exposure", "target": "outcome"}
_ONLY_ARROWS = "a model has only arrows; write a hidden common cause as <->"
_DEEPEST_GROUP = 50


def is_dagitty(text: str) -> bool:
    return bool(_OPENING.match(text))


def parse_dagitty(text: str) -> Graph:
    """The graph of `dag { ... }` or `digraph { ... }`."""
    parser = _Parser(text)
    parser.group(_Scope())
    if parser.token:
        parser.fail("expected nothing after the closing brace")
    graph = _named_by_labels(parser.graph) if parser.dot else parser.graph
    for name in parser.common_causes:  # they come last, wherever their arrows stand
        graph.nodes[name] = graph.nodes.pop(name, {}) | {"hidden": True}
    return graph


def write_dagitty(schema: Schema, arrows: list[Dependency], unoriented: list[Dependency]) -> str:
    """A `dag`, or a `pdag` if some edges have no direction."""
    if not schema.plain or not all(cause.canonical for cause, _ in arrows + unoriented):
        raise InputError("dagitty holds only plain DAGs: one entity, and no lags")
    common = bidirected(schema, arrows)
    lines = [_node(schema, each.attribute) for each in schema.attributes if each not in common]
    for mark, edges in (("->", arrows), ("--", unoriented)):
        for edge in edges:
            link, ends = ("<->", common[edge.cause]) if edge.cause in common else (mark, edge)
            lines.append(f" {link} ".join(_quote(end.attribute) for end in ends))
    return "\n".join(["pdag {" if unoriented else "dag {", *dict.fromkeys(lines), "}\n"])


def _node(schema: Schema, name: str) -> str:
    marks = ",".join(mark for mark in DAG_MARKS if name in getattr(schema.entities[0], mark))
    return _quote(name) + (marks and f" [{marks.replace('hidden', 'latent')}]")


def _quote(name: str) -> str:
    if re.search(r"[\x00-\x1f\x7f]", name):
        raise InputError(f"dagitty cannot hold the control character in the name {name!r}")
    if re.fullmatch(r"[0-9a-zA-Z_]+", name):
        return name
    continuation = "\\\n" if name.endswith("\\") else ""
    return '"' + name.replace('"', '\\"') + continuation + '"'


def _named_by_labels(graph: Graph) -> Graph:
    """Programs that write DOT often number the nodes, and put the names in labels."""
    if OWN_ATTRIBUTE in graph.attributes or any(
        not re.fullmatch(r"n?\d+", str(node)) for node in graph.nodes
    ):
        return graph
    if graph.attributes.get("fontname", "").startswith("DejaVu Sans,Verdana") and "pad" in graph.attributes:
        raise InputError("this drawing of trcd-asp holds no schema; export it again from its result or model")
    names = {node: data.get("label", "\\N").replace("\\N", str(node)) for node, data in graph.nodes.items()}
    if len(set(names.values())) < len(names):
        return graph
    edges = [(names[tail], names[head], data) for tail, head, data in graph.edges]
    return Graph(graph.attributes, {names[node]: data for node, data in graph.nodes.items()}, edges)


@dataclass
class _Scope:
    """The graph, or a subgraph. One of DOT that has a name may be opened again."""

    depth: int = 0
    defaults: dict[str, ChainMap[str, Any]] = field(
        default_factory=lambda: {"node": ChainMap(), "edge": ChainMap()}
    )
    names: dict[str, None] = field(default_factory=dict)
    subgraphs: dict[str, "_Scope"] = field(default_factory=dict)

    def inner(self, name: str | None) -> "_Scope":
        scope = _Scope(self.depth + 1, {kind: each.new_child() for kind, each in self.defaults.items()})
        return scope if name is None else self.subgraphs.setdefault(name, scope)


class _Parser:
    def __init__(self, text: str) -> None:
        opening = _OPENING.match(text)
        if not opening:
            raise InputError("line 1: dagitty text starts with 'dag {', and DOT text with 'digraph {'")
        if opening[1].lower() in ("graph", "mag", "pag"):
            raise InputError(f"this is a {opening[1]!r}, and a model is a 'dag' or a 'digraph'")
        self.dot = opening[1].lower() == "digraph"
        self.graph = Graph({}, {}, [])
        self.common_causes: list[str] = []
        self._text, self._names = text, re.compile(_DOT_NAME if self.dot else _NAME)
        tokens = re.compile(rf"({_COMMENT})|{self._names.pattern}|{_LINK.pattern}|\S").finditer(
            text, opening.end()
        )
        self._tokens = (token for token in tokens if not token[1])
        self._advance()

    def _advance(self) -> None:
        match = next(self._tokens, None)
        self.token, self._position = (match[0], match.start()) if match else ("", len(self._text))

    def _accept(self, token: str) -> bool:
        found = self.token == token
        if found:
            self._advance()
        return found

    def fail(self, problem: str) -> NoReturn:
        line = self._text.count("\n", 0, self._position) + 1
        raise InputError(f"line {line}, at {repr(self.token) if self.token else 'the end'}: {problem}")

    def group(self, scope: _Scope) -> None:
        """Read statements up to a closing brace."""
        if scope.depth > _DEEPEST_GROUP:
            self.fail(f"braces may nest {_DEEPEST_GROUP} deep")
        while not self._accept("}"):
            if not self._accept(";") and not self._accept(","):
                self._statement(scope)

    def _statement(self, scope: _Scope) -> None:
        word = self.token.lower() if self.dot else self.token
        sign = _NEXT_SIGN.match(self._text, self._position + len(self.token))
        assert sign
        if sign[1] == "[" and (word == "graph" or (self.dot and word in scope.defaults)):
            self._advance()
            scope.defaults.get(word, self.graph.attributes).update(self._attributes())
            return
        if sign[1] == "=":
            self._attribute()
            return
        operands, marks = [self._operand(scope)], []
        while _LINK.fullmatch(self.token):
            if self.token not in ("->", "<-", "<->"):
                self.fail(_ONLY_ARROWS)
            marks.append(self.token)
            self._advance()
            operands.append(self._operand(scope))
        pairs: list[tuple[str, str]] = []
        for mark, (left, right) in zip(marks, pairwise(operands), strict=True):
            ends = product(right, left) if mark == "<-" else product(left, right)
            pairs += (edge for pair in ends for edge in (self._confounded(pair) if mark == "<->" else [pair]))
        attributes = self._attributes()
        for pair in pairs:
            self._add_edge(*pair, {**scope.defaults["edge"], **attributes})
        # Graphviz gives a subgraph's nodes none of the attributes that follow it.
        if not marks and not (self.dot and word in ("{", "subgraph")):
            for name in operands[0]:
                self.graph.nodes[name] |= attributes
        scope.names |= dict.fromkeys(chain(*operands))

    def _confounded(self, pair: tuple[str, str]) -> list[tuple[str, str]]:
        """The edges from the hidden common cause of two nodes."""
        edges = common_cause(*(canonical(PLAIN_ENTITY, name) for name in pair))
        self.common_causes.append(name := edges[0].cause.attribute)
        self.graph.nodes.setdefault(name, {})
        return [(name, effect.attribute) for _, effect in edges]

    def _add_edge(self, tail: str, head: str, attributes: Attributes) -> None:
        """DOT's attributes may turn an arrow round, blunt it or hide it. Ours run from tail to head."""
        if self.dot and OWN_ATTRIBUTE not in attributes:
            if "invis" in attributes.get("style", ""):
                return
            way = attributes.get("dir") or "forward"
            at_head = way in ("forward", "both") and attributes.get("arrowhead") != "none"
            at_tail = way in ("back", "both") and attributes.get("arrowtail") != "none"
            if at_head == at_tail:
                self.fail(f"the edge of {tail!r} and {head!r} has no one direction, and {_ONLY_ARROWS}")
            tail, head = (tail, head) if at_head else (head, tail)
        self.graph.edges.append((tail, head, attributes))

    def _operand(self, scope: _Scope) -> Collection[str]:
        """The nodes of a subgraph, one node, or in DOT several between commas."""
        name = None
        if self.dot and self.token.lower() == "subgraph":
            self._advance()
            name = None if self.token == "{" else self._name()
        if self._accept("{"):
            self.group(inner := scope.inner(name))
            return inner.names
        names = [self._node(scope)]
        while self.dot and self._accept(",") and self._names.fullmatch(self.token):
            names.append(self._node(scope))
        return names

    def _node(self, scope: _Scope) -> str:
        name = self._name()
        while self.dot and self._accept(":"):  # a port
            self._name()
        self.graph.nodes.setdefault(name, dict(scope.defaults["node"]))
        return name

    def _attributes(self) -> Attributes:
        attributes: Attributes = {}
        while self._accept("["):
            while not self._accept("]"):
                if not self.token:
                    self.fail("expected ']'")
                if self._names.fullmatch(self.token):
                    attributes |= self._attribute()
                else:
                    self._advance()
        return attributes

    def _attribute(self) -> Attributes:
        key = self._name(or_empty=True)
        if not self._accept("="):
            return {_SHORT_MARKS.get(key, key): "true"}
        return {key: "-" * self._accept("-") + self._name(or_empty=True)}

    def _name(self, *, or_empty: bool = False) -> str:
        token = self.token
        if not self._names.fullmatch(token) or (token == '""' and not or_empty):
            self.fail("expected a name or '}'")
        self._advance()
        if token[0] not in '"<':
            return token
        escape = r'(\\\\)|\\(?:(")|[\r\n]+)' if self.dot else r'()\\(?:(")|[\r\n]+)'
        rest = self._name(or_empty=True) if self.dot and self._accept("+") else ""
        return re.sub(escape, r"\1\2", token[1:-1]) + rest
