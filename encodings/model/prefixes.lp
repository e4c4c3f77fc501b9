% The prefixes of the paths that a model states, and the step back along each (Definitions 1 and 2).
% They are read off the terms, so a path need not be valid.
%
% Reads    schema.lp
%          dependency(Path, Cause, Effect)   Path.Cause -> [Base].Effect
%          stated_path(Path)                 take this path apart too
% Derives  prefix(Prefix, Path)              Path itself is one
%          ends(Prefix, Item, Lag)
%          undoes(Prefix, From, Back)        the move by Back to the item From undoes the last step of Prefix
% Adds to  span/1, stated_path/1

#include "schema.lp".
#defined dependency/3.

stated_path(Path) :- dependency(Path, _, _).

prefix(Path, Path) :- stated_path(Path).
prefix(Prefix, Path) :- prefix(step(Prefix, _, _), Path).

span(Periods) :- prefix(step(_, _, (earlier(Periods); later(Periods))), _).

ends(base(Item), Item, 0) :- prefix(base(Item), _).
ends(step(Prefix, Item, Via), Item, Lag + Change) :-
    prefix(step(Prefix, Item, Via), _), ends(Prefix, _, Lag), shift(Via, Change).

undoes(step(Prefix, Item, Via), From, Back) :-
    ends(step(Prefix, Item, Via), _, _), ends(Prefix, From, _), opposite(Via, Back).
