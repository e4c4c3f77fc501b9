"""Temporal skeletons as plain sets, with terminal sets by brute force.

An instance is (item, key, time). An entity's key is a name, a relationship's key is the tuple of its
participants' keys, followed by its own if it is keyed. Time is 0 for now and negative for the past.
A tie of a symmetric relationship lists its lower end first, and paths cross it under the name of its entity.
"""

from collections import Counter, defaultdict
from functools import cached_property
from itertools import product


class Skeleton:
    def __init__(self, schema, instances):
        self.schema = schema
        self.instances = sorted(set(instances), key=lambda instance: (instance[0], -instance[2], instance[1]))
        self._present = set(self.instances)
        self._at = {(self.identity(instance), instance[2]): instance for instance in self.instances}
        self._linked = defaultdict(list)
        self._terminal_sets = {}
        for link in self.instances:
            for role, member in self.members(link):
                role = member[0] if schema[link[0]].symmetric else role
                self._linked[link, member[0], role].append(member)
                self._linked[member, link[0], role].append(link)

    def identity(self, instance):
        """What an instance keeps over time. A keyed link may change its participants."""
        item, key, _ = instance
        return item, key[-1] if self.schema[item].keyed else key

    def members(self, link):
        """The (role, instance) pairs that take part in a relationship instance."""
        item, keys, time = link
        parts = self.schema[item].participants
        return [(part.role, (part.entity, keys[place], time)) for place, part in enumerate(parts)]

    @cached_property
    def changes_hands(self):
        """The relationships of which some link has other participants at another time."""
        holders = Counter(self.identity((*link, None)) for link in {found[:2] for found in self.instances})
        return {item for (item, _), count in holders.items() if count > 1}

    def of(self, item, time=None):
        """The instances of one item, at one time or at all."""
        return [found for found in self.instances if found[0] == item and time in (None, found[2])]

    def terminal_set(self, start, path):
        """The instances that `path` reaches from `start`, burning bridges level by level."""
        if (start, path) not in self._terminal_sets:
            seen, level = {start}, {start}
            for item, lag, role in path.steps[1:]:
                if role:
                    level = {there for here in level for there in self._linked.get((here, item, role), ())}
                else:
                    level = {self._at.get((self.identity(here), start[2] - lag)) for here in level} - {None}
                level -= seen
                seen |= level
            self._terminal_sets[start, path] = level
        return self._terminal_sets[start, path]

    def problems(self):
        """How this breaks the schema: missing participants, cardinalities and timeless items."""
        found = ["two rows share a key and a time"] * (len(self._at) < len(self.instances))
        uses = Counter()
        times = {time for _, _, time in self.instances}
        for instance in self.instances:
            item = self.schema[instance[0]]
            for part, (role, member) in zip(item.participants, self.members(instance), strict=True):
                uses[item.name, item.symmetric or role, member] += not part.many
                if member not in self._present:
                    found.append(f"{instance} links {member}, which does not exist")
            if item.symmetric and not instance[1][0] < instance[1][1]:
                found.append(f"{instance} is a tie, yet its ends are the same or out of order")
            for copy in ((*instance[:2], time) for time in times if item.timeless):
                if copy not in self._present and all(part in self._present for _, part in self.members(copy)):
                    found.append(f"{instance} is timeless, yet absent at time {copy[2]}")
        return found + [f"{use} is 'one', yet has {count} links" for use, count in uses.items() if count > 1]


def random_skeleton(
    rng, schema, *, times=4, size=None, density=None, churn=None, absence=None, handover=0, gaps=False
):
    """A valid skeleton at times 0, -1, ..., with up to `size` instances of each entity.

    `density` is the share of possible links tried, `churn` the chance that a link is redrawn from one time
    to the next, and `absence` the chance that an entity is missing at a time. Unset ones are drawn.
    `handover` is the chance that a keyed link gives up its key, for another link to take. With `gaps` the
    participants of a timeless link may be missing too, and the link with them.
    """
    size = size or rng.randint(2, 4)
    density = rng.choice((0.3, 0.5, 0.8)) if density is None else density
    churn = rng.choice((0, 0.2, 0.5, 1)) if churn is None else churn
    absence = rng.choice((0, 0, 0.15)) if absence is None else absence
    clock = range(0, -times, -1)
    unbroken = [item for item in schema.relationships if item.timeless and not gaps]
    lasting = {part.entity for item in unbroken for part in item.participants}
    keys = {entity.name: [f"{entity.name.lower()}{n + 1}" for n in range(size)] for entity in schema.entities}
    instances = {
        (entity.name, key, time)
        for entity in schema.entities
        for key in keys[entity.name]
        for time in clock
        if entity.timeless or entity.name in lasting or rng.random() >= absence
    }
    for item in schema.relationships:
        possible = list(product(*(keys[part.entity] for part in item.participants)))
        if item.symmetric:
            possible = [(first, second) for first, second in possible if first < second]
        if item.keyed:
            possible = [(*link, f"k{rng.randrange(len(possible) * 2)}") for link in possible * 2]
        chance = density / size ** (len(item.participants) - 2)
        draws = {link: rng.random() for link in possible}
        own_keys = {}
        for time in clock:
            if not item.timeless:
                draws = {link: rng.random() if rng.random() < churn else old for link, old in draws.items()}
            taken, links = set(), []
            for link in sorted((link for link in possible if draws[link] < chance), key=draws.get):
                places = list(zip(item.participants, link, strict=False))
                needs = {(item.symmetric or part.role, key) for part, key in places if not part.many}
                needs |= set(link[len(places) :])
                present = all((part.entity, key, time) in instances for part, key in places)
                if not needs & taken and (present or item.timeless):
                    taken |= needs
                    links += [link] * present
            if handover and item.keyed and not item.timeless:
                own_keys = _hand_over(rng, links, own_keys, handover)
                links = [(*link[:-1], own_keys[link]) for link in links]
            instances.update((item.name, link, time) for link in links)
    return Skeleton(schema, instances)


def _hand_over(rng, links, own_keys, chance):
    """A key for each link. There are hardly more keys than links, so one that is given up is soon taken."""
    kept = {link: own_keys[link] for link in links if link in own_keys and rng.random() >= chance}
    free = sorted({f"k{number}" for number in range(len(links) + 1)} - set(kept.values()))
    rng.shuffle(free)
    return {link: kept.get(link) or free.pop() for link in links}
