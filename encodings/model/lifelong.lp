% What attributes with one value for life rule out. They narrow Definition 2, where every attribute varies.
%
% Reads    paths.lp
% Derives  renames(Path, Cause)   the last step of Path only renames this lifelong attribute
%          steady_cause(Path, Cause)   it may cause a fixed attribute
% Adds to  ruled_out/4

#include "paths.lp".

% A lifelong attribute has one value for all times, so a last step in time would only rename it.
renames(step(Path, Item, Via), Cause) :-
    lifelong(Item, Cause), path(step(Path, Item, Via), _, _, _, _), shift(Via, Change), Change != 0.

% Nothing that varies causes a fixed attribute: neither a value nor the links that an entity has at one time.
% A steady path may still hold other instances at other times. turnover.lp says when.
steady(base(Base)) :- path(base(Base), _, _, _, _), lifelong(Base, _).
steady(step(Path, Item, Role)) :-
    steady(Path), path(step(Path, Item, Role), _, _, _, _), shift(Role, 0), entity(Item).
steady(step(Path, Item, Role)) :-
    steady(Path), path(step(Path, Item, Role), _, _, _, _), shift(Role, 0), timeless(Item).
steady_cause(Path, Cause) :- steady(Path), path(Path, _, Item, _, _), lifelong(Item, Cause), not final(Item, Cause).

ruled_out(Path, Cause, Effect, fixed_effect) :-
    fixed(Base, Effect), path(Path, Base, Item, _, _), attribute(Item, Cause), not steady_cause(Path, Cause).

% A final attribute comes after all that varies, so it causes only other final ones, and at no particular time.
dated(step(Path, Item, Via)) :- path(step(Path, Item, Via), _, _, _, _), jump(Via, _).
dated(step(Path, Item, Via)) :- path(step(Path, Item, Via), _, _, _, _), dated(Path).
ruled_out(Path, Cause, Effect, final_cause) :-
    final(Item, Cause), path(Path, Base, Item, _, _), attribute(Base, Effect),
    not final(Base, Effect), not unchanging(Base, Effect).
ruled_out(Path, Cause, Effect, final_cause) :-
    final(Item, Cause), path(Path, Base, Item, _, _), attribute(Base, Effect), dated(Path).

% An unchanging attribute may come before or after any value, so time must not direct its edges.
ruled_out(Path, Cause, Effect, undated) :-
    unchanging(Item, Cause), path(Path, Base, Item, _, _), attribute(Base, Effect), dated(Path).
ruled_out(Path, Cause, Effect, undated) :-
    unchanging(Base, Effect), path(Path, Base, Item, _, _), attribute(Item, Cause), dated(Path).
