"""Seeded random schemas, models and queries. Of the product, only its value types are used."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, pairwise

from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Path, Step, Variable, canonical
from trcd_asp.model.schema import Item, Participant, Schema


def random_schema(rng, *, entities=None, cycles=True, roles=True, three_way=True, fixed=False, keyed=False):
    """A connected schema of one to three entities. Each allowed feature turns up in a fair share."""
    names = "ABCDEF"[: entities or rng.randint(1, 3)]
    groups = [[rng.choice(names[:index]), names[index]] for index in range(1, len(names))]
    if cycles and len(names) > 1 and rng.random() < 0.35:
        groups.append(rng.sample(names, 2))
    if roles and rng.random() < 0.3:
        groups.append([rng.choice(names)] * 2)
    for group in groups:
        others = [name for name in names if roles or name not in group]
        if three_way and others and rng.random() < 0.2:
            group.append(rng.choice(others))
    labels = (f"x{number}" for number in range(1, 1000))

    def item(name, count, participants=()):
        attributes = tuple(next(labels) for _ in range(count))
        timeless = bool(fixed and participants and rng.random() < 0.2)
        lifelong = tuple(label for label in attributes if timeless or (fixed and rng.random() < 0.3))
        own_key = bool(keyed and participants and rng.random() < 0.7)
        return Item(name, attributes, participants, lifelong, timeless, own_key)

    relationships = {}
    for group in groups:
        name = "".join(group)
        name += str(len(relationships)) if name in relationships else ""
        participants = tuple(
            Participant(entity if group.count(entity) == 1 else f"r{place}", entity, rng.random() < 0.55)
            for place, entity in enumerate(group)
        )
        relationships[name] = item(name, rng.randint(0, 2), participants)
    least = 2 if len(names) == 1 else 1
    return Schema(
        tuple(item(name, rng.randint(least, least + 2)) for name in names), tuple(relationships.values())
    )


def with_ties_and_outcomes(rng, schema):
    """The same schema, mostly with a symmetric relationship more, and mostly with some attributes final."""
    relationships = schema.relationships
    if rng.random() < 0.7:
        entity, many, timeless = rng.choice(schema.entities).name, rng.random() < 0.6, rng.random() < 0.25
        ends = (Participant("a", entity, many), Participant("b", entity, many))
        names = ("t1", "t2")[: rng.randint(0, 2)]
        tie = Item("Tie", names, ends, names * timeless, timeless, rng.random() < 0.3, symmetric=True)
        relationships = (*relationships[:2], tie)
    share = rng.choice((0, 0.3, 0.5)) if relationships != schema.relationships else 0.4

    def ending(item):
        final = tuple(name for name in item.attributes if rng.random() < share)
        return replace(item, final=final, fixed=tuple(name for name in item.fixed if name not in final))

    return Schema(tuple(map(ending, schema.entities)), tuple(map(ending, relationships)))


@lru_cache(maxsize=64)
def all_paths(schema, base, hops, lag):
    """Every valid path from `base` (Definition 1), shortest first."""
    paths = level = [(Step(base),)]
    for _ in range(hops):
        level = [(*steps, step) for steps in level for step in _next_steps(schema, steps, lag)]
        level = [steps for steps in level if not _turns_back(schema, steps) and not _returns(schema, steps)]
        paths = paths + level
    return [Path(steps) for steps in paths]


def all_variables(schema, base, hops, lag):
    """Every attribute at the end of such a path."""
    paths = all_paths(schema, base, hops, lag)
    return [Variable(path, name) for path in paths for name in schema[path.item].attributes]


def _next_steps(schema, steps, deepest):
    last = steps[-1]
    if last.role or len(steps) == 1:  # a run in time is one step
        yield from (Step(last.item, lag) for lag in range(deepest + 1) if lag != last.lag)
    for relationship in schema.relationships:
        for role, entity, _ in relationship.participants[relationship.symmetric :]:
            role = entity if relationship.symmetric else role
            if last.item in (entity, relationship.name):
                yield Step(relationship.name if last.item == entity else entity, last.lag, role)


def _turns_back(schema, steps):
    if len(steps) < 3:
        return False
    first, middle, last = steps[-3:]
    if (first.item, first.lag, middle.role) != (last.item, last.lag, last.role):
        return False
    if schema[middle.item].symmetric or schema[last.item].symmetric:
        return schema[last.item].symmetric and not schema[last.item].participants[0].many
    return not any(many for role, _, many in schema[last.item].participants if role == last.role)


def _returns(schema, steps):
    """Whether a final stretch of one-to-one links and time steps undoes itself."""
    links = []
    for left, right in reversed(list(pairwise(steps))):
        if right.role:
            items = schema[left.item], schema[right.item]
            if any(part.many or item.symmetric for item in items for part in item.participants):
                return False
            if links and links[-1] == (right.item, left.item, right.role):
                links.pop()
            else:
                links.append((left.item, right.item, right.role))
        if not links and left.lag == steps[-1].lag:
            return True
    return False


def _may_cause(schema, cause, effect):
    steps = cause.path.steps
    if cause.attribute in schema[cause.path.item].final:
        return effect.attribute in schema[effect.path.base].final and cause.path.depth == 0
    cause_fixed = cause.attribute in schema[cause.path.item].fixed
    if cause_fixed and len(steps) > 1 and not steps[-1].role:
        return False
    if effect.attribute not in schema[effect.path.base].fixed:
        return True
    links = [schema[step.item] for step in steps[1:] if schema[step.item].participants]
    return cause_fixed and cause.path.depth == 0 and all(link.timeless for link in links)


def random_model(rng, *, schema=None, dependencies=None, hops=3, lag=None, **features):
    """A valid model with up to `dependencies` dependencies. `features` go to `random_schema`."""
    schema = schema or random_schema(rng, **features)
    lag = rng.choice((0, 1, 1, 2)) if lag is None else lag
    effects = [canonical(item.name, name) for item in schema.items.values() for name in item.attributes]
    rng.shuffle(effects)
    ordered = set(combinations(effects, 2))
    pool = [
        Dependency(cause, effect)
        for effect in effects
        for cause in all_variables(schema, effect.path.base, hops, lag)
        if (cause.path.lag or (cause.owner, effect) in ordered) and _may_cause(schema, cause, effect)
    ]
    # Short and same-time dependencies are few among all, so they are drawn with more weight.
    pool.sort(key=lambda chosen: rng.expovariate(1) * (1 + chosen.cause.path.hops) * (1 + chosen.lagged))
    return Model(schema, tuple(pool[: dependencies or rng.randint(2, 8)]))


def restless_model(rng, *, ties_and_outcomes=False):
    """A model in which keys, timeless items and fixed attributes meet often, with lags of up to 3.

    A fixed effect has few possible causes beside a varying one, so each effect draws its own.
    """
    fixed_share = rng.choice((0, 0.3, 0.6, 0.6, 0.9))

    def restless(item):
        timeless = bool(fixed_share) and rng.random() < (0.3 if item.participants else 0.15)
        fixed = tuple(name for name in item.attributes if timeless or rng.random() < fixed_share)
        keyed = bool(item.participants) and rng.random() < 0.6
        return replace(item, fixed=fixed, timeless=timeless, keyed=keyed)

    plain = random_schema(rng, entities=rng.choice((1, 2, 2, 2, 3)))
    schema = Schema(tuple(map(restless, plain.entities)), tuple(map(restless, plain.relationships)))
    if ties_and_outcomes:
        schema = with_ties_and_outcomes(rng, schema)
    lag, hops = rng.choice((0, 0, 1, 1, 1, 2, 3)), rng.choice((2, 3, 3, 4))
    effects = [canonical(item.name, name) for item in schema.items.values() for name in item.attributes]
    effects.sort(key=lambda effect: rng.random() - (effect.attribute in schema[effect.path.base].fixed) / 2)
    effects.sort(key=lambda effect: effect.attribute in schema[effect.path.base].final)
    dependencies = []
    for place, effect in enumerate(effects):
        causes = [
            cause
            for cause in all_variables(schema, effect.path.base, max(hops, lag), lag)
            if (cause.path.lag or cause.owner in effects[:place]) and _may_cause(schema, cause, effect)
        ]
        if causes:
            lengths = Counter(cause.path.hops for cause in causes)
            weights = [1 / lengths[cause.path.hops] for cause in causes]
            chosen = rng.choices(causes, weights, k=rng.choice((0, 1, 1, 1, 2)))
            dependencies += [Dependency(cause, effect) for cause in dict.fromkeys(chosen)]
    return Model(schema, tuple(dependencies))


def with_feedback(rng, model):
    """The same model with up to three same-time dependencies more, which mostly close cycles."""
    schema = model.schema
    reverses = [each.reverse() for each in model.dependencies if not each.lagged]
    peers = [
        Dependency(cause, effect)
        for effect in schema.attributes
        for cause in all_variables(schema, effect.path.base, 4, 0)
        if cause.owner == effect != cause
    ]
    others = [
        Dependency(cause, effect)
        for effect in schema.attributes
        for cause in all_variables(schema, effect.path.base, 2, 0)
        if cause != effect
    ]
    pools = [[each for each in pool if _may_cause(schema, *each)] for pool in (reverses, peers, others)]
    added = [rng.choice(pool) for pool in pools if pool and rng.random() < 0.7]
    return replace(model, dependencies=tuple(dict.fromkeys([*model.dependencies, *added])))


def with_hidden_parts(rng, model, *, selection=True):
    """The same model with some attributes hidden, and mostly with one or two effects selected."""
    attributes = model.schema.attributes
    effects = sorted({effect for _, effect in model.dependencies}) or attributes
    selected = {*rng.choices(effects, k=rng.choice((0, 1, 1, 1, 2)) * selection)}
    hidden = {each for each in attributes if each not in selected and rng.random() < 0.2}

    def marked(item):
        def among(chosen):
            return tuple(name for name in item.attributes if canonical(item.name, name) in chosen)

        return replace(item, hidden=among(hidden), selected=among(selected))

    return replace(model, schema=model.schema.changed(marked))


def random_query(rng, model, *, hops=4, most_given=3, canonical_y=False):
    """Disjoint tuples (x, y, given) from one base item. Half of `given` are causes of y, if there are any."""
    schema = model.schema
    base = rng.choice([item.name for item in schema.items.values() if item.attributes])
    pool = all_variables(schema, base, hops, model.lag)
    pool.sort(key=lambda variable: rng.expovariate(1) * (1 + variable.path.hops) ** 2)
    if len(pool) < 2:
        return random_query(rng, model, hops=hops + 1, most_given=most_given, canonical_y=canonical_y)
    y = next(variable for variable in pool if variable.canonical) if canonical_y else pool[0]
    x, *others = (variable for variable in pool if variable != y)
    causes = [cause for cause, effect in model.dependencies if effect == y and cause != x]
    size = rng.randint(0, most_given)
    given = [cause for cause in causes if rng.random() < 0.5] + others[:size]
    return (x,), (y,), tuple(dict.fromkeys(given))[:size]
