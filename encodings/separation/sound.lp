% Sound d-separation (Definition 6): a variable that is not connected here is separated from Y in the
% ground graph of every skeleton, over any length of history. docs/soundness.md gives the argument.
%
% Reads    bayes_ball.lp, history.lp, and containment.lp and disjointness.lp if they are loaded.
%          Y and Z lie on tracked paths, and their base item has an explore/3 fact.
% Derives  connected(Query, Path, Attribute)   the variable is not proved independent of Y given Z
%          overlap(Place, Attribute, Path)     the node may be one of this variable's

#include "bayes_ball.lp".
#include "history.lp".
#defined within/2. #defined unlike/2.

visited(Place, Attribute) :- not prepared, arrives(_, Place, Attribute, _).
visited(Place, Attribute) :- prepared, place(Place, Item, _), attribute(Item, Attribute).
follow(Place, Attribute, (up; down)) :- prepared, visited(Place, Attribute).

% A node is surely in Z if a wider path is, or if it is fixed for life and in Z at a neighbouring time.
blocked(Query, Path, Attribute) :- given(Query, Wider, Attribute), within(Path, Wider).
blocked(Query, step(Path, Item, Via), Attribute) :-
    blocked(Query, Path, Attribute), fixed(Item, Attribute),
    route(step(Path, Item, Via), _, Item, Item, Via, _, _).

% The base instance and its members exist now, so what is given of them for life is given at every time.
blocked(Query, Place, Attribute) :-
    blocked(Query, Path, Attribute), fixed(Item, Attribute), holds(Kind, 0, Path), tracked(Path, Item, 0),
    place_kind(Place, Kind).

% No ball starts from an empty path.
blocked(Query, Path, Attribute) :- source(Query, Path, Attribute), empty(Path).

% Nodes may coincide unless their places are proved apart. A fixed attribute's may do so across times.
overlap(Place, Attribute, Path) :-
    visited(Place, Attribute), place(Place, Item, Lag), tracked(Path, Item, Lag),
    not disjoint(Place, Path), not empty(Path).
overlap(Place, Attribute, Path) :-
    fixed(Item, Attribute), visited(Place, Attribute), place(Place, Item, _), tracked(Path, Item, _),
    not disjoint(Place, Path), not unlike(Place, Path), not empty(Path).

% Only a node that is surely in Z stops the ball, but any that may be in Z opens a collider.
leaves(Query, Path, Attribute, up) :-
    arrives(Query, Place, Attribute, down), overlap(Place, Attribute, Path), given(Query, Path, Attribute).

connected(Query, Path, Attribute) :-
    leaves(Query, Place, Attribute, down), overlap(Place, Attribute, Path),
    not blocked(Query, Path, Attribute).
