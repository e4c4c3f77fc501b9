% What attributes that are fixed for life rule out. They narrow Definition 2, where every attribute varies.
%
% Reads    paths.lp
% Derives  renames(Path, Cause)   the last step of Path only renames this fixed attribute
% Adds to  ruled_out/4

#include "paths.lp".

% A fixed attribute has one value for all times, so a last step in time would only rename it.
renames(step(Path, Item, Via), Cause) :-
    fixed(Item, Cause), path(step(Path, Item, Via), _, _, _, _), shift(Via, Change), Change != 0.

% Nothing that varies causes a fixed attribute: neither a value nor the links that an entity has at one time.
% A steady path may still hold other instances at other times. turnover.lp says when.
steady(base(Base)) :- path(base(Base), _, _, _, _), fixed(Base, _).
steady(step(Path, Item, Role)) :-
    steady(Path), path(step(Path, Item, Role), _, _, _, _), shift(Role, 0), entity(Item).
steady(step(Path, Item, Role)) :-
    steady(Path), path(step(Path, Item, Role), _, _, _, _), shift(Role, 0), timeless(Item).
steady_cause(Path, Cause) :- steady(Path), path(Path, _, Item, _, _), fixed(Item, Cause).

ruled_out(Path, Cause, Effect, fixed_effect) :-
    fixed(Base, Effect), path(Path, Base, Item, _, _), attribute(Item, Cause), not steady_cause(Path, Cause).
