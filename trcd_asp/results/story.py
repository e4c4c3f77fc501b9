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
from trcd_asp.support.wording import counted, figure

if TYPE_CHECKING:
    from trcd_asp.results.result import Result

STRONG, FAIR, WEAK = "Strong evidence", "Fair evidence", "Weak evidence"
ASSUMED, OPEN = "Assumed", "Direction unknown"
VERDICTS = (STRONG, FAIR, WEAK, ASSUMED, OPEN)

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
_AMONG = {
    "treated": "This is the mean among those treated.",
    "compliers": "This is the mean among those whom the instrument moves.",
}


class Answer(NamedTuple):
    """What a change in one driver does."""

    claim: str
    amount: str = ""
    """The words of the claim that give its size."""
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


def resampled(edge: Edge) -> str:
    if edge.stability is None:
        return ""
    found, as_drawn, _ = edge.stability
    way = f", and with this direction in {as_drawn:.0%}" * (edge.oriented and as_drawn != found)
    return f"On resampled data the link came back in {found:.0%} of the runs{way}."


def answer(result: "Result", driver: Driver) -> Answer:
    """From its total effect or, where the result has none, from the slope of its first edge."""
    edge, total = first_edge(driver), result.totals.get(driver.attributes)
    cautions = [f"Caution: {doubt}." for doubt in (total.doubts if total else ())]
    if total and total.steps:
        found = _sized(result.glossary, driver, total)
        cautions += filter(None, [_AMONG.get(total.population)])
    elif edge.slope:
        found = _sized(result.glossary, driver, _direct(result, edge), "directly ")
        cautions.insert(0, "This is only the direct part of the effect, with the other drivers held fixed.")
    else:
        cause, effect = (plain(result.glossary, each) for each in edge.dependency)
        claim = f"A {'rise' if edge.sign else 'change'} in {cause} {_verb(driver, edge.sign)} {effect}."
        found = Answer(claim, sign=edge.sign)
    return found._replace(details=(*found.details, *cautions))


def together(words: Glossary, edge: Edge) -> Answer:
    """An edge without a direction. It gets no size, as it is not known which side would move."""
    first, second = (plain(words, each) for each in edge.dependency)
    claim = (
        f"A higher value of {first} goes with a {'higher' if edge.sign > 0 else 'lower'} value of {second}."
    )
    if not edge.sign or any(map(words.answer, edge.dependency)):
        claim = f"There is a link between {first} and {second}."
    details = [_UNDIRECTED[edge.status], resampled(edge)]
    return Answer(claim, details=(*filter(None, details),))


def slope_words(words: Glossary, edge: Edge) -> str:
    """A direct slope, for the same change in which a total would be given."""
    assert edge.slope
    x, y = edge.dependency
    estimate, low, high = (signed(words, y, each) for each in edge.slope)
    step = f"for each {one(unit_of(words, x)) or 'unit'}"
    if words.measures.get(x.owner, Measure()).label is not None:
        step = words.slope_unit(x, y).removeprefix(words.unit(y)).strip()
    return f"{estimate}{_unit(words, y)} {step} (likely range {low} to {high})"


def shape_words(words: Glossary, edge: Edge) -> str:
    """How an edge departs from one straight line."""
    shape = edge.trial.outcome.shape if edge.trial else ""
    lead, _, partner = shape.partition(f"{PRODUCT} ")
    if partner and not lead:
        with suppress(InputError):  # a test of the user's own may word it otherwise
            shape = f"the effect depends on {plain(words, parse_variables(words.schema, [partner])[0])}"
    return shape.replace("curve", "the relation is curved") + ", so the slope is an average" * bool(
        edge.slope
    )


def _direct(result: "Result", edge: Edge) -> Total:
    x, relation = edge.dependency.cause, result.relations.get(edge.dependency)
    label = result.measures.get(x.owner, Measure()).label
    change = round_change(relation.spread) if relation and len(relation.bins) > 2 and not label else 1
    slope = Size(*(change * each for each in edge.slope or ()))
    return Total(x, change if label is None else ("", label), (slope,))


def _sized(words: Glossary, driver: Driver, total: Total, how: str = "") -> Answer:
    """The first period in which the effect is clear gives the figure."""
    y = driver.effect
    step, size = next((each for each in enumerate(total.steps) if each[1].sign), (0, total.steps[0]))
    subject, target, when = _change(words, total), _target(words, y), _when(words, total, step)
    if not size.sign:
        span = f"{signed(words, y, size.low)} to {signed(words, y, size.high)}{_unit(words, y)}"
        claim = f"{subject} has no clear {'direct' if how else 'net'} effect on {target}."
        return Answer(claim, details=(f"It could be anywhere from {span}.",))
    lead = f"{subject} {_verb(driver, size.sign, how)} {target} by"
    ends = sorted((abs(size.low), abs(size.high)))
    span = " to ".join(_number(words, y, each) for each in ends)
    if size.estimate is None:
        return Answer(f"{lead} {span}{_unit(words, y)}{when}.", span + _unit(words, y), size.sign)
    if carries_over(driver, total):
        amount, low, high = (size_words(words, driver, total, each) for each in (size.estimate, *ends))
        claim = f"About {amount} of a change in {target} is still there{when}."
        return Answer(claim, amount, size.sign, (f"The likely range is {low} to {high}.",))
    amount = _number(words, y, abs(size.estimate)) + _unit(words, y)
    details = [f"The likely range is {span}."]
    if total.lasting and total.lasting.estimate is not None and total.lasting.sign:
        lasting = signed(words, y, total.lasting.estimate) + _unit(words, y)
        last = f"{words.period} {len(total.steps) + total.x.path.lag}"
        details.append(
            f"If the change is repeated every {words.period}, the effect comes to {lasting} in {last}."
        )
    return Answer(f"{lead} about {amount}{when}.", amount, size.sign, (*details,))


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
        return f"{value / total.change:z.0%}".replace("-", "\u2212")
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
    return _number(words, effect, value, "+").replace("-", "\u2212", value < 0) if value else "0"


def share_words(share: float | None) -> str:
    return "" if share is None else f"{figure(100 * share, digits=2)}%" if share >= 0.001 else "under 0.1%"


def explained(words: Glossary, driver: Driver) -> str:
    name = plain(words, driver.effect)
    return f"Explains {share_words(driver.gain)} of the variation in {name}, beyond the rest."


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
