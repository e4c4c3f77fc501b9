% Paths that hold no instance of some kind, and so share nothing with the places of that kind.
%
% Reads    abstract_nodes.lp
% Derives  lacks(Path, Kind)
%          unlike(Place, Path)   they share no instance, even at different times
%          more of disjoint/2

#include "abstract_nodes.lp".

% An instance reached before is not reached again. That takes in the base, its members and all their links.
whole(Path, self(Base)) :- kind_of(Path, self(Base)).
whole(Path, Kind) :- kind_of(Path, Kind), known(Kind, _).
whole(step(Path, Link, Role), link(Link, Role, Kind)) :-
    kind_of(step(Path, Link, Role), link(Link, Role, Kind)).
lacks(Path, Kind) :-
    whole(Prefix, Kind), before(Prefix, Path), tracked(Prefix, Item, Lag), tracked(Path, Item, Lag).

% Had the new instance been of this kind, the one before it would have been of a kind that it lacks.
lacks(step(Path, Item, Via), Kind) :-
    lacks(Path, Earlier), route(step(Path, Item, Via), _, From, Item, Via, _, _),
    opposite(Via, Back), becomes(Kind, From, Back, Earlier), kind(Kind, Item).

% A link without a key is its participants: another link that shares one of the two lacks the other.
lacks(Path, link(Base, Other, member(Entity, Base, Other))) :-
    lacks(Path, self(Base)), kind_of(Path, link(Base, Role, member(_, Base, Role))),
    lasting(Base, Other, Entity), Other != Role, #count { Any : participant(Base, Any, _, _) } = 2.

% Only a fixed attribute is compared across times.
unlike(Place, Path; Path, Place) :-
    lacks(Path, Kind), place_kind(Place, Kind), kind(Kind, Item), fixed(Item, _).
lacks_at(Kind, Lag, Path) :- lacks(Path, Kind), tracked(Path, _, Lag).
is_at(Kind, Lag, Place) :- place_kind(Place, Kind), place(Place, _, Lag).
disjoint(Place, Path; Path, Place) :- lacks_at(Kind, Lag, Path), is_at(Kind, Lag, Place).
