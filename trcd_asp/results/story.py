"""What drives an outcome, by how much, and how sure that is, in words that need no statistics.

The report and the printed result both take their words from here.
"""

import math
from contextlib import suppress
from statistics import NormalDist
from typing import TYPE_CHECKING, NamedTuple

from trcd_asp.citests.protocol import PRODUCT
from trcd_asp.errors import InputError
from trcd_asp.model.glossary import Glossary, Measure
from trcd_asp.model.notation import parse_variables
from trcd_asp.model.nouns import attribute_words, noun, one
from trcd_asp.model.paths import Variable
from trcd_asp.results.drivers import Driver
from trcd_asp.results.records import CAUSE, ORACLE, POSSIBLY_CONFOUNDED, SUSPECT, Edge
from trcd_asp.results.totals import Size, Total, first_edge, round_change
from trcd_asp.support.wording import counted, figure, listed

if TYPE_CHECKING:
    from trcd_asp.results.result import Result

STRONG, FAIR, WEAK = "Strong evidence", "Fair evidence", "Weak evidence"
ASSUMED, OPEN = "Assumed", "Direction unknown"
VERDICTS = (STRONG, FAIR, WEAK, ASSUMED, OPEN)
GRADES = {
    STRONG: "tests point to a real effect, and it shows in both halves of the data",
    FAIR: "a third factor outside the tables could explain it, or it does not show in both halves",
    WEAK: "it has both of those doubts, or tests speak against it, or most resamples of the data lose it",
}
DOUBTFUL = "Found, but not in both halves of the data"

_MARKS = {
    CAUSE: "Tests point to a real effect, which no third factor outside the tables would explain.",
    POSSIBLY_CONFOUNDED: "A third factor outside the tables could produce the same pattern.",
    SUSPECT: "Some tests speak against it, and point to a third factor outside the tables.",
    None: "It was not checked against third factors outside the tables.",
}
_HALVES = {
    True: "It shows in both halves of the data.",
    False: "It does not show clearly in both halves of the data.",
    None: "",
}
_UNDIRECTED = {
    "unidentifiable": "Either could drive the other: both directions fit the data.",
    "weak": "Either could drive the other: the data say too little on that.",
    "conflict": "Either could drive the other: the tests disagree on that.",
    "undecided": "Either could drive the other: the search ran out of time.",
    "mutual": "They may influence one another, or share a cause.",
}
_ONLY_DIRECT = "This is only the direct part of the effect, with the other drivers held fixed."
_AMONG = {
    "treated": "This is the mean among those treated.",
    "compliers": "This is the mean among those whom the instrument moves.",
}


class Claim(NamedTuple):
    """What a change in one driver does."""

    text: str
    amount: str = ""
    """The words of the text that give its size."""
    sign: int = 0
    details: tuple[str, ...] = ()
    """Its range, its course over time, and any doubt about the figure."""


class Trust(NamedTuple):
    verdict: str
    reasons: tuple[str, ...]


def trust(driver: Driver) -> Trust:
    """Strong evidence is proved against confounding and replicates. Fair evidence has one of the two."""
    if all(edge.assumed for edge in driver.edges):
        return Trust(ASSUMED, ("Only background knowledge puts it here: the tests do not show it.",))
    steadiest = max(driver.edges, key=lambda edge: edge.share or 0)
    if driver.mark == SUSPECT or (steadiest.share is not None and steadiest.share < 0.5):
        verdict = WEAK
    else:
        verdict = (WEAK, FAIR, STRONG)[(driver.mark == CAUSE) + (driver.replicates is not False)]
    reasons = [_MARKS[driver.mark], _HALVES[driver.replicates], resampled(steadiest)]
    if driver.mark != CAUSE and not any(edge.dependency.lagged for edge in driver.edges):
        reasons.insert(1, "Then even the direction may be wrong." * bool(driver.mark))
    return Trust(verdict, (*filter(None, reasons),))


def doubtful(driver: Driver) -> bool:
    """Whether it is only named in passing. What the user's knowledge put there never is."""
    return driver.replicates is False and not any(edge.assumed for edge in driver.edges)


def resampled(edge: Edge) -> str:
    if edge.stability is None:
        return ""
    found, as_drawn, _ = edge.stability
    way = f", and with this direction in {as_drawn:.0%}" * (edge.oriented and as_drawn != found)
    return f"On resampled data the link came back in {found:.0%} of the runs{way}."


def answer(result: "Result", driver: Driver) -> Claim:
    """From its total effect or, where the result has none, from the slope of its first edge."""
    edge, total = first_edge(driver), result.totals.get(driver.attributes)
    cautions = [f"A caution on the size: {doubt}." for doubt in (total.doubts if total else ())]
    if total and total.steps:
        found = _sized(result.glossary, driver, total)
        cautions += filter(None, [_AMONG.get(total.population)])
    else:
        found = _direct(result, driver, edge)
        cautions += [_ONLY_DIRECT] * bool(edge.slope and edge.sign)
    return found._replace(details=(*found.details, *cautions))


def sentence(result: "Result", edge: Edge) -> str:
    """What one edge says by itself, which is no more than its mark allows."""
    if not edge.oriented:
        return together(result.glossary, edge).text
    return _direct(result, Driver(*edge.attributes, (edge,)), edge).text


def together(words: Glossary, edge: Edge) -> Claim:
    """An edge without a direction. It gets no size, as it is not known which side would move."""
    first, second = (plain(words, each) for each in edge.dependency)
    claim = (
        f"A higher value of {first} goes with a {'higher' if edge.sign > 0 else 'lower'} value of {second}."
    )
    if not edge.sign or any(map(words.answer, edge.dependency)):
        claim = f"There is a link between {first} and {second}."
    details = [_UNDIRECTED[edge.status], resampled(edge)]
    return Claim(claim, details=(*filter(None, details),))


def slope_words(words: Glossary, edge: Edge) -> str:
    """A direct slope, with its units and its interval."""
    assert edge.slope
    x, y = edge.dependency
    estimate, low, high = (signed(words, y, each) for each in edge.slope)
    step = f"for each {one(unit_of(words, x)) or 'unit'}"
    if words.measures.get(x.owner, Measure()).label is not None:
        step = words.slope_unit(x, y).removeprefix(words.unit(y)).strip()
    return f"{estimate}{_unit(words, y)} {step}, likely {low} to {high}"


def shape_words(result: "Result", edge: Edge) -> str:
    """How an edge departs from one straight line."""
    words, shape = result.glossary, edge.trial.outcome.shape if edge.trial else ""
    if shape.startswith(PRODUCT):
        with suppress(InputError):  # a test of the user's own may word it otherwise
            (partner,) = parse_variables(words.schema, [shape.removeprefix(PRODUCT)])
            shape = f"the effect depends on {plain(words, partner)}"
    elif (relation := result.relations.get(edge.dependency)) and relation.broken:
        before, after = (signed(words, edge.dependency.effect, each) for each in relation.broken)
        shape += f", from {before} to {after}"
    shape = "the relation is curved" if shape == "curve" else shape
    return f"{shape}, so the slope is an average" if edge.slope else shape


def _direct(result: "Result", driver: Driver, edge: Edge) -> Claim:
    """From the slope of one of its edges, or from its sign alone."""
    words, x, relation = result.glossary, edge.dependency.cause, result.relations.get(edge.dependency)
    if not edge.slope or not edge.sign:
        claim = f"A {'rise' if edge.sign else 'change'} in {plain(words, x)} {_verb(driver, edge.sign)}"
        return Claim(f"{claim} {plain(words, driver.effect)}.", sign=edge.sign)
    label = result.measures.get(x.owner, Measure()).label
    change = round_change(relation.spread) if relation and len(relation.bins) > 2 and not label else 1
    slope = Size(*(change * each for each in edge.slope))
    return _sized(words, driver, Total(x, change if label is None else ("", label), (slope,)), "directly ")


def _sized(words: Glossary, driver: Driver, total: Total, how: str = "") -> Claim:
    """The first period in which the effect is clear gives the figure."""
    y = driver.effect
    step, size = next((each for each in enumerate(total.steps) if each[1].sign), (0, total.steps[0]))
    subject, target, when = _change(words, total), _target(words, y), _when(words, total, step)
    if not size.sign:
        span = f"{signed(words, y, size.low)} to {signed(words, y, size.high)}{_unit(words, y)}"
        claim = f"{subject} has no clear {'direct' if how else 'net'} effect on {target}."
        return Claim(claim, details=(f"It could be anywhere from {span}.",))
    lead = f"{subject} {_verb(driver, size.sign, how)} {target} by"
    ends = sorted((abs(size.low), abs(size.high)))
    span = " to ".join(_number(words, y, each) for each in ends)
    if carries_over(driver, total):
        share = " to ".join(size_words(words, driver, total, each) for each in ends)
        if size.estimate is None:
            return Claim(f"{share} of a change in {target} is still there{when}.", share, size.sign)
        amount = size_words(words, driver, total, size.estimate)
        claim = f"About {amount} of a change in {target} is still there{when}."
        return Claim(claim, amount, size.sign, (f"The likely range is {share}.",))
    if size.estimate is None:
        return Claim(f"{lead} {span}{_unit(words, y)}{when}.", span + _unit(words, y), size.sign)
    amount = _number(words, y, abs(size.estimate)) + _unit(words, y)
    detail = f"The likely range is {span}."
    if total.lasting and total.lasting.estimate is not None and total.lasting.sign:
        lasting = signed(words, y, total.lasting.estimate) + _unit(words, y)
        last = f"{words.period} {len(total.steps) + total.x.path.lag}"
        detail += f" Repeated every {words.period}, it comes to {lasting} in {last}."
    return Claim(f"{lead} about {amount}{when}.", amount, size.sign, (detail,))


def _when(words: Glossary, total: Total, step: int) -> str:
    """The reading of a linked cause already says how long ago it acted."""
    if delay := step + total.x.path.lag * (not total.x.path.linked):
        return f" after {counted(delay, words.period)}"
    return f" in the same {words.period}" if len(total.steps) > 1 and not total.x.path.lag else ""


def carries_over(driver: Driver, total: Total) -> bool:
    """Whether it is best said as the share of a change that stays."""
    own = total.x.owner == driver.effect and not total.x.path.linked
    return own and not isinstance(total.change, tuple) and total.steps[0].sign > 0


def size_words(words: Glossary, driver: Driver, total: Total, value: float) -> str:
    """One of a total's figures."""
    if carries_over(driver, total) and not isinstance(total.change, tuple):
        return f"{value / total.change:z.0%}"
    return signed(words, driver.effect, value)


def _verb(driver: Driver, sign: int, how: str = "") -> str:
    verb = how + ("affect", "raise", "lower")[sign]
    return f"{verb}s" if trust(driver).verdict == STRONG else f"appears to {verb}"


def plain(words: Glossary, variable: Variable) -> str:
    """An instance's own present value goes by its bare name."""
    if variable.canonical:
        return attribute_words(variable.attribute)
    base = noun(words.schema[variable.path.base])
    return words.reading(variable).replace(f"this {base}", f"the {base}")


def name(result: "Result", attribute: Variable) -> str:
    """With its item, where several have an attribute of that name."""
    namesakes = sum(attribute.attribute in item.attributes for item in result.schema.items.values())
    item = noun(result.schema[attribute.path.item])
    return attribute_words(attribute.attribute) + f" ({item})" * (namesakes > 1)


def label(result: "Result", driver: Driver) -> str:
    """What a driver is called among those of its outcome."""
    if driver.own_past:
        return "its own past"
    return name(result, driver.cause) + ", of the same or linked rows" * (driver.cause == driver.effect)


def scope(result: "Result") -> str:
    """Which data it describes, such as `From 30 teams, 1969 to 2019 (Teams.csv).`"""
    if not (coverage := result.coverage):
        return ""
    counts = [
        f"{instances:,} {noun(result.schema[item], instances != 1)}"
        if not result.glossary.flat
        else counted(rows, "row") + f" in {instances:,} series" * (1 < instances < rows)
        for item, _, rows, instances in coverage.tables
        if not result.schema[item].participants
    ]
    extent = ", ".join(filter(None, [" and ".join(counts), " to ".join(coverage.periods)]))
    sources = listed([*dict.fromkeys(each.source for each in coverage.tables if each.source)], 3)
    return f"From {extent} ({sources})." if sources else f"From {extent}."


def _change(words: Glossary, total: Total) -> str:
    """Such as `1 more win`, or `A rise of 10 dollars in price`."""
    x = total.x if total.x.path.linked else total.x.owner
    several = words.holders(x.path)[1]
    name, measure = plain(words, x), words.measures.get(x.owner, Measure())
    if isinstance(total.change, tuple):
        old, new = (_label(label) for label in total.change)
        return (
            f"Changing {name}{f' from {old}' * bool(total.change[0])} to {new}" + " for all of them" * several
        )
    unit = unit_of(words, x)
    step = f"{figure(total.change)} {one(unit) if total.change == 1 else unit}".strip()
    if unit == name:
        return step.replace(" ", " more ", 1)
    return f"A rise of {step} in {name}" + ", for each of them," * (several and measure.aggregate == "sum")


def _label(label: str) -> str:
    return {"false": "no", "true": "yes"}.get(label, repr(label))


def unit_of(words: Glossary, variable: Variable) -> str:
    """What a change in an attribute is counted in, if the tables say."""
    measure = words.measures.get(variable.owner, Measure())
    if measure.label is not None:
        return "percentage points"
    return (
        "SD" if measure.standardised else words.schema[variable.path.item].units.get(variable.attribute, "")
    )


def _unit(words: Glossary, effect: Variable) -> str:
    """After a number, unless the attribute's name says it already."""
    unit = unit_of(words, effect)
    return f" {unit}" if unit not in ("", plain(words, effect)) else ""


def _target(words: Glossary, effect: Variable) -> str:
    name, label = plain(words, effect), words.answer(effect)
    return f"the chance that {name} is {label}" if label else name


def _number(words: Glossary, effect: Variable, value: float, sign: str = "") -> str:
    return figure(value * (100 if words.answer(effect) else 1), sign)


def signed(words: Glossary, effect: Variable, value: float) -> str:
    """A change in an attribute, in its `unit_of`."""
    return _number(words, effect, value, "+") if value else "0"


def share_words(share: float | None) -> str:
    return "" if share is None else f"{figure(100 * share, digits=2)}%" if share >= 0.001 else "under 0.1%"


def explained(words: Glossary, driver: Driver) -> str:
    name = plain(words, driver.effect)
    return f"Explains {share_words(driver.gain)} of the variation in {name}, on top of other drivers."


def detectable(result: "Result", outcome: Variable) -> float | None:
    """The share of an outcome's unexplained variance that a cause needs, to be found four times in five.

    Its deviance must pass both the price of a line under the extended BIC and the level of the test. This
    takes the rows as independent, so it is the least that is needed where they are not.
    """
    tested = [
        edge.trial.outcome.rows for edge in result.dependencies if edge.trial and edge.trial.y == outcome
    ]
    if result.coverage:
        tested.append(result.coverage.values[outcome].known)
    if result.settings.test == ORACLE or not (rows := min(filter(None, tested), default=0)):
        return None
    normal, level = NormalDist(), result.levels.get(outcome.path.base, result.settings.alpha)
    price = math.log(rows) + 2 * math.log(len(result.schema.attributes))
    needed = max(math.sqrt(price), -normal.inv_cdf(level / 2)) + normal.inv_cdf(0.8)
    return 1 - math.exp(-(needed**2) / rows)


def nothing_found(result: "Result") -> str:
    """For a result without an edge. It speaks for the attribute on which the data say least."""
    attributes = result.schema.observed.attributes
    weakest = max(attributes, key=lambda each: detectable(result, each) or 0, default=None)
    limit = missed(result, weakest) if weakest else ""
    return f"Finding no driver does not prove that there is none.\n{limit}" if limit else ""


def missed(result: "Result", outcome: Variable) -> str:
    """How large a driver could have escaped the search."""
    if (share := detectable(result, outcome)) is None:
        return ""
    words, name = result.glossary, plain(result.glossary, outcome)
    limit = f"could have been missed if it explains less than about {share_words(max(share, 0.001))} of"
    if any(outcome in edge.attributes for edge in result.dependencies) or not result.coverage:
        return f"A further driver {limit} what is still unexplained in {name}."
    if result.measures.get(outcome, Measure()).categorical:
        return f"A driver {limit} the variation in {name}."
    moved = float(f"{math.sqrt(share) * result.coverage.values[outcome].deviation:.2g}")
    return (
        f"A driver {limit} the variation in {name}: that is, if its usual ups and downs move "
        f"{_target(words, outcome)} by less than {_number(words, outcome, moved)}{_unit(words, outcome)}."
    )
