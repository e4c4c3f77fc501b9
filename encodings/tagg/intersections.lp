% The intersection variables of the published graph, and their edges (Definition 4, 1b and 2b).
%
% Reads    graph.lp, model/levels.lp
% Derives  iv(Intersection)                 both(Variable, Other), each pair once
%          ive(Cause, Effect, Dependency)   one end is an intersection
% Adds to  levels_wanted/1

#include "graph.lp".
#include "../model/levels.lp".

levels_wanted(Path) :- path(Path, _, _, _, _).

% Two paths may reach one instance if they end in the same item and time, and neither leads on from the other.
intersect(Path, Other, Item) :-
    path(Path, Base, Item, Lag, _), path(Other, Base, Item, Lag, _), attribute(Item, _),
    Path < Other, not before(Path, Other), not before(Other, Path).
iv(both((Path, Attribute), (Other, Attribute))) :- intersect(Path, Other, Item), attribute(Item, Attribute).

% An intersection inherits the edges of its two variables. No edge joins two intersections.
part_of(Variable, both(Variable, Other); Other, both(Variable, Other)) :- iv(both(Variable, Other)).
ive(Cause, Intersection, Dependency) :- rve(Cause, Effect, Dependency), part_of(Effect, Intersection).
ive(Intersection, Effect, Dependency) :- rve(Cause, Effect, Dependency), part_of(Cause, Intersection).
