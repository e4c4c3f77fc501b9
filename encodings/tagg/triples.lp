% The unshielded triples of the published graph, found with extend, as phase II of TRCD does (section 7).
%
% Reads    orientation/adjacencies.lp, unbounded_extend.lp
%          longest(Hops)   the published graph holds no longer path
% Adds to  extendable/2, triple/4, unshielded/3

#include "../orientation/adjacencies.lp".
#include "unbounded_extend.lp".
#defined longest/1.

seen_from(Middle, Left, Right) :- meet(Middle, Left, Right).
seen_from(Middle, adjacency(0, Path, End), Left) :- meet(Middle, Left, adjacency(0, Path, End)).

arm_paths(Near, Far) :- seen_from(_, adjacency(_, Near, _), adjacency(_, Far, _)).
extendable(Return, Far) :- arm_paths(Near, Far), reverse(Near, Return, base(_)).

% Definition 1(3) may bar the joined path. The published graph then still has the triple, seen from its middle.
leads(Near, Far, Way) :-
    arm_paths(Near, Far), reverse(Near, Return, base(_)), joining(Return, Far, Way, Far),
    route(Way, _, _, _, _, _, Hops), longest(Most), Hops <= Most.

triple(Middle, adjacency(0, Near, (Item, Name)), adjacency(Lag, Far, End), Way) :-
    seen_from(Middle, adjacency(0, Near, (Item, Name)), adjacency(Lag, Far, End)), leads(Near, Far, Way),
    (Way, End) != (base(Item), (Item, Name)), not adjacent(End, (Item, Name), Lag, Way).

unshielded(Middle, Left, Right) :- meet(Middle, Left, Right), triple(Middle, Left, Right, _).
unshielded(Middle, Left, Right) :- meet(Middle, Left, Right), triple(Middle, Right, Left, _).
