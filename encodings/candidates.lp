% The dependencies that a model may hold (Definitions 2 and 3).
%
% Reads    paths.lp
% Derives  potential_cause(Path, Cause)
%          ruled_out(Path, Cause, Effect, Reason)
%
% Path.Cause -> [Base].Effect is a candidate if it has a potential cause and is not ruled out.
% That product is left implicit: it is quadratic in the number of attributes.

#include "paths.lp".

% A fixed attribute has one value for all times, so a last step in time would only rename it.
renames(step(Path, Item, Via), Cause) :-
    fixed(Item, Cause), path(step(Path, Item, Via), _, _, _, _), shift(Via, Change), Change != 0.

potential_cause(Path, Cause) :- path(Path, _, Item, _, _), attribute(Item, Cause), not renames(Path, Cause).

ruled_out(Path, Cause, Cause, own_cause) :- path(Path, Item, Item, 0, _), attribute(Item, Cause).

% Nothing that varies causes a fixed attribute: neither a value nor a link that comes and goes.
steady(base(Base)) :- path(base(Base), _, _, _, _), fixed(Base, _).
steady(step(Path, Item, Role)) :-
    steady(Path), path(step(Path, Item, Role), _, _, _, _), shift(Role, 0), entity(Item).
steady(step(Path, Item, Role)) :-
    steady(Path), path(step(Path, Item, Role), _, _, _, _), shift(Role, 0), timeless(Item).
steady(Path, Cause) :- steady(Path), path(Path, _, Item, _, _), fixed(Item, Cause).

ruled_out(Path, Cause, Effect, fixed_effect) :-
    fixed(Base, Effect), path(Path, Base, Item, _, _), attribute(Item, Cause), not steady(Path, Cause).
