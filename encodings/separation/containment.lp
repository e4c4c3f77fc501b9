% Paths that are empty, or lie inside another, on every skeleton (docs/soundness.md). With this file sound.lp
% proves more. The learner's oracle leaves it out, because on data the narrower path is a cause in its own
% right.
%
% Reads    abstract_nodes.lp
% Derives  within(Path, Wider), empty(Path)
% Adds to  disjoint/2, jumps/2

#include "abstract_nodes.lp".

% A link keeps its participants, and they exist whenever it does. So two moves that pass through a
% link at another time can be made in the other order, through the entity.
swaps(step(step(Start, Link, Time), Entity, Role), Start, Entity, Role, Entity, Time) :-
    tracked(step(step(Start, Link, Time), Entity, Role), _, _), lasting(Link, Role, Entity),
    jump(Time, _).
swaps(step(step(Start, Link, Role), Link, Time), Start, Entity, Time, Link, Role) :-
    tracked(step(step(Start, Link, Role), Link, Time), _, _), lasting(Link, Role, Entity),
    jump(Time, _).

jumps(Start, Time) :- swaps(_, Start, _, Time, _, _), jump(Time, _).
jumps(Halfway, Time) :- swaps(_, Start, Item, Role, _, Time), jump(Time, _), lands(Start, Item, Role, Halfway).
jumps(Path, Time) :- tracked(Path, _, Lag), jump(Time, (1; -1; -Lag)).

% Every instance of the path is in one of the abstract nodes that cover it. Its own prefixes hold none.
cover(Path, Node) :-
    swaps(Path, Start, Item, Via, Next, Onward), lands(Start, Item, Via, Halfway),
    lands(Halfway, Next, Onward, Node), not before(Node, Path).

empty(Path) :- swaps(Path, _, _, _, _, _), not cover(Path, _).
within(Path, Wider) :- cover(Path, Wider), tracked(Wider, _, _), Node = Wider : cover(Path, Node).

% One more move from both paths keeps the narrower inside, unless the wider one lands in several abstract nodes.
grows(Path, Item, Via) :- tracked(step(Path, Item, Via), _, _).
both_move(step(Path, Item, Via), Wider, Item, Via) :- within(Path, Wider), grows(Path, Item, Via).
within(Path, Next) :-
    both_move(Path, Wider, Item, Via), lands(Wider, Item, Via, Next), tracked(Next, _, _), not before(Next, Path),
    before(Node, Path) : lands(Wider, Item, Via, Node), Node != Next.
within(Path, Widest) :- within(Path, Wider), within(Wider, Widest).

empty(Path) :-
    both_move(Path, Wider, Item, Via), lands(Wider, Item, Via, _),
    before(Node, Path) : lands(Wider, Item, Via, Node).
empty(Path) :- within(Path, Wider), disjoint(Path, Wider).
empty(Path) :- within(Path, Wider), empty(Wider).
empty(Path) :- before(Prefix, Path), empty(Prefix).

disjoint(Path, Other; Other, Path) :- within(Path, Wider), disjoint(Wider, Other).
