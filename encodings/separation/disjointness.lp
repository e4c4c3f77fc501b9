% Paths that hold no instance of some type, and so share nothing with the abstract nodes of that type
% (docs/soundness.md).
%
% Reads    abstract_nodes.lp
% Derives  lacks(Path, Type)
%          unlike(Node, Path)   they share no instance, even at different times
% Adds to  disjoint/2

#include "abstract_nodes.lp".

% An instance reached before is not reached again. That takes in the base, its members and all their links.
whole(Path, self(Base)) :- path_type(Path, self(Base)).
whole(Path, Type) :- path_type(Path, Type), known(Type, _).
whole(step(Path, Link, Role), link(Link, Role, Type)) :-
    path_type(step(Path, Link, Role), link(Link, Role, Type)).
lacks(Path, Type) :-
    whole(Prefix, Type), before(Prefix, Path), tracked(Prefix, Item, Lag), tracked(Path, Item, Lag).

% Had the new instance been of this type, the one before it would have been of a type that it lacks.
lacks(step(Path, Item, Via), Type) :-
    lacks(Path, Earlier), route(step(Path, Item, Via), _, From, Item, Via, _, _),
    opposite(Via, Back), becomes(Type, From, Back, Earlier), instance_type(Type, Item).

% A link without a key is its participants: another link that shares one of the two lacks the other.
lacks(Path, link(Base, Other, member(Entity, Base, Other))) :-
    lacks(Path, self(Base)), path_type(Path, link(Base, Role, member(_, Base, Role))),
    lasting(Base, Other, Entity), Other != Role, #count { Any : participant(Base, Any, _, _) } = 2.

% Only a lifelong attribute is compared across times.
unlike(Node, Path; Path, Node) :-
    lacks(Path, Type), node_type(Node, Type), instance_type(Type, Item), lifelong(Item, _).
lacks_at(Type, Lag, Path) :- lacks(Path, Type), tracked(Path, _, Lag).
is_at(Type, Lag, Node) :- node_type(Node, Type), abstract_node(Node, _, Lag).
disjoint(Node, Path; Path, Node) :- lacks_at(Type, Lag, Path), is_at(Type, Lag, Node).
