% RVE, the edges between the relational variables of the published graph (Definition 4, 2a).
%
% Reads    extend.lp, with explore(Perspective, Hops, Lag) as the bounds
%          prepared/0 of separation/bayes_ball.lp for all the edges, or else its follow/3 for some
% Derives  extended_edge(Above, Cause, Below, Effect, Onward)
%              Above.Cause -> Below.Effect, because of the dependency Onward.Cause -> Effect
% Adds to  extendable/2

#include "extend.lp".
#defined prepared/0. #defined follow/3.

extendable(Path, Onward) :- prepared, prefix(base(Item), Onward), path(Path, _, Item, _, _).
extendable(Path, Onward) :-
    follow(Path, Effect, up), path(Path, _, Item, _, _), dependency(Onward, _, Effect),
    prefix(base(Item), Onward).

% Children are found from their own side, among the paths that end at the right item and time.
may_inherit(Base, Now - Lag, Onward) :-
    follow(Path, Cause, down), path(Path, Base, Item, Now, _), dependency(Onward, Cause, _),
    ends(Onward, Item, Lag).
extendable(Path, Onward) :-
    may_inherit(Base, Lag, Onward), prefix(base(Item), Onward), path(Path, Base, Item, Lag, _).

extended_edge(Above, Cause, Below, Effect, Onward) :-
    extend(Below, Onward, Above), dependency(Onward, Cause, Effect).
