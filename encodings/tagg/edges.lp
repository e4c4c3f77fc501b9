% The published temporal abstract ground graph (Definition 4), without its intersections.
%
% Reads    extend.lp, with explore(Perspective, Hops, Lag) as the bounds, and model/dependencies.lp
%          prepared                               derive the whole graph, or else only the edges at
%          follow(Path, Attribute, Direction)     these variables, up to parents or down to children
% Derives  tagg_edge(Above, Cause, Below, Effect, Onward)
%              Above.Cause -> Below.Effect, because of the dependency Onward.Cause -> Effect

#include "extend.lp".
#include "../model/dependencies.lp".
#defined prepared/0. #defined follow/3.

extendable(Path, Onward) :- prepared, leg(Onward, base(Item)), path(Path, _, Item, _, _).
extendable(Path, Onward) :-
    follow(Path, Effect, up), path(Path, _, Item, _, _), dependency(Onward, _, Effect),
    leg(Onward, base(Item)).

% Children are found from their own side, among the paths that end at the right item and time.
may_inherit(Base, Now - Lag, Onward) :-
    follow(Path, Cause, down), path(Path, Base, Item, Now, _), dependency(Onward, Cause, _),
    leg_end(Onward, Item, Lag).
extendable(Path, Onward) :-
    may_inherit(Base, Lag, Onward), leg(Onward, base(Item)), path(Path, Base, Item, Lag, _).

tagg_edge(Above, Cause, Below, Effect, Onward) :-
    extend(Below, Onward, Above), dependency(Onward, Cause, Effect).
