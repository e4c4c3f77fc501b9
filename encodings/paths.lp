% Temporal relational paths (Definition 1), with time as an integer lag behind the base item.
% A path is base(Item) or step(Path, Item, Via), where Via is a role, earlier or later.
%
% Reads    schema.lp
%          explore(Base, Hops, Lag)   derive every path from Base within these bounds
%          named_path(Path)           derive this path and its prefixes, whatever the bounds
% Derives  path(Path, Base, Item, Lag, Hops)   a valid path, which ends in Item at Lag
%          route(Path, Base, From, Item, Via, Lag, Hops)   the same, though returns.lp may bar it

#include "schema.lp".
#include "returns.lp".
#defined explore/3. #defined named_path/1. #defined returns/1. #defined barred/1.

% A path never turns straight back, except from an entity that is "many" to its other links.
turns_back(From, Item, Via, Back) :-
    move(From, Item, Via), opposite(Via, Back), single(Item, From, Back).

may_follow(From, Item, Via, Next, Onward) :-
    move(From, Item, Via), move(Item, Next, Onward), Next != From.
may_follow(From, Item, Via, From, Onward) :-
    move(From, Item, Via), move(Item, From, Onward), not turns_back(From, Item, Via, Onward).
may_follow(start, Item, start, Next, Onward) :- move(Item, Next, Onward).

named_path(Path) :- named_path(step(Path, _, _)).

% A route is a path that may yet break Definition 1(3). It ends with the move From -Via-> Item.
route(base(Base), Base, start, Base, start, 0, 0) :- explore(Base, _, _).
route(base(Base), Base, start, Base, start, 0, 0) :- named_path(base(Base)), item(Base).
route(step(Path, Next, Onward), Base, Item, Next, Onward, Lag + Change, Hops + 1) :-
    route(Path, Base, From, Item, Via, Lag, Hops),
    explore(Base, MaxHops, MaxLag), Hops < MaxHops,
    may_follow(From, Item, Via, Next, Onward),
    shift(Onward, Change), 0 <= Lag + Change <= MaxLag.
route(step(Path, Next, Onward), Base, Item, Next, Onward, Lag + Change, Hops + 1) :-
    named_path(step(Path, Next, Onward)),
    route(Path, Base, From, Item, Via, Lag, Hops),
    may_follow(From, Item, Via, Next, Onward),
    shift(Onward, Change), 0 <= Lag + Change.

path(Path, Base, Item, Lag, Hops) :- route(Path, Base, _, Item, _, Lag, Hops), not barred(Path).
