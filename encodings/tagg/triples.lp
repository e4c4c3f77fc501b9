% The unshielded triples of the published graph, found with extend.
%
% Reads    orientation/adjacencies.lp, extend.lp
%          longest(Hops)   the published graph holds no longer path
% Derives  triple/4 and unshielded/3, as in orientation/triples.lp

#include "../orientation/adjacencies.lp".
#include "extend.lp".
#defined longest/1.

seen_from(Middle, Left, Right) :- meet(Middle, Left, Right).
seen_from(Middle, arm(0, Path, End), Left) :- meet(Middle, Left, arm(0, Path, End)).

arm_paths(Near, Far) :- seen_from(_, arm(_, Near, _), arm(_, Far, _)).
extendable(Return, Far) :- arm_paths(Near, Far), back(Near, Return, base(_)).
named_path(Return) :- extendable(Return, _).
named_path(Result) :- proposed(_, _, Result, _).

% Definition 1(3) may bar the joined path. The published graph then still has the triple, seen from its middle.
leads(Near, Far, Way) :-
    arm_paths(Near, Far), back(Near, Return, base(_)), joining(Return, Far, Way, Far),
    route(Way, _, _, _, _, _, Hops), longest(Most), Hops <= Most.

triple(Middle, arm(0, Near, (Item, Name)), arm(Lag, Far, End), Way) :-
    seen_from(Middle, arm(0, Near, (Item, Name)), arm(Lag, Far, End)), leads(Near, Far, Way),
    (Way, End) != (base(Item), (Item, Name)), not adjacent(End, (Item, Name), Lag, Way).

unshielded(Middle, Left, Right) :- meet(Middle, Left, Right), triple(Middle, Left, Right, _).
unshielded(Middle, Left, Right) :- meet(Middle, Left, Right), triple(Middle, Right, Left, _).
