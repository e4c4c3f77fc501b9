% The published temporal abstract ground graph (Definition 4), without its intersections.
%
% Reads    extend.lp, with explore(Perspective, Hops, Lag) as the bounds
%          dependency(Path, Cause, Effect)
% Derives  tagg_edge(Above, Cause, Below, Effect, Onward)
%              Above.Cause -> Below.Effect, because of the dependency Onward.Cause -> Effect

#include "extend.lp".
#defined dependency/3.

part(Onward, Onward) :- dependency(Onward, _, _).
extendable(Path, Onward) :- dependency(Onward, _, _), part(Onward, base(Item)), path(Path, _, Item, _, _).

tagg_edge(Above, Cause, Below, Effect, Onward) :- dependency(Onward, Cause, Effect), extend(Below, Onward, Above).
