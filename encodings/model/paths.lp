% Temporal relational paths (Definition 1), with time as an integer lag behind the base item.
% A path is base(Item) or step(Path, Item, Via), where Via is a role or a jump in time.
% A run of steps in time is one jump and one hop, so no jump follows another.
%
% Reads    schema.lp
%          explore(Base, Hops, Lag)   derive the paths from Base within these bounds that visit one past time,
%          waypoint(Lag)              not counting these. Their number is then linear in the lag.
%          named_path(Path)           derive this path and its prefixes, whatever the bounds
% Derives  path(Path, Base, Item, Lag, Hops)   a valid path, which ends in Item at Lag
%          route(Path, Base, From, Item, Via, Lag, Hops)   the same, though returns.lp may bar it
%          may_follow(From, Item, Via, Next, Role)   the link may be crossed after the move From -Via-> Item
%          turns_back(From, Item, Via, Role)         after that move, this step back is barred
% Adds to  named_path/1, span/1

#include "schema.lp".
#include "returns.lp".
#defined explore/3. #defined waypoint/1. #defined named_path/1. #defined returns/1. #defined barred/1.

% A path never turns straight back, except from an entity that is "many" to its other links,
% and from a tie to its other end.
turns_back(Entity, Link, Role, Role) :- participant(Link, Role, Entity, _), not symmetric(Link).
turns_back(Link, Entity, Role, Role) :- participant(Link, Role, Entity, one).

may_follow(From, Item, Via, Next, Role) :- move(From, Item, Via), linked(Item, Next, Role), Next != From.
may_follow(From, Item, Via, From, Role) :-
    linked(From, Item, Via), linked(Item, From, Role), not turns_back(From, Item, Via, Role).
may_follow(start, Item, start, Next, Role) :- linked(Item, Next, Role).

named_path(Path) :- named_path(step(Path, _, _)).

span(1..Lag) :- explore(_, _, Lag).
span(Periods) :- named_path(step(_, _, (earlier(Periods); later(Periods)))).

% explored(Path, Past): Past is the one past time that it visits, or 0 if it has yet to choose one.
explored(base(Base), 0) :- explore(Base, _, _).
explored(step(Path, Next, Role), Past) :-
    explored(Path, Past), route(Path, Base, From, Item, Via, _, Hops), explore(Base, MaxHops, _), Hops < MaxHops,
    may_follow(From, Item, Via, Next, Role).
may_jump(Path, Item, Lag, Past, MaxLag) :-
    explored(Path, Past), route(Path, Base, From, Item, _, Lag, Hops), From != Item,
    explore(Base, MaxHops, MaxLag), Hops < MaxHops.
explored(step(Path, Item, Via), Then) :-
    may_jump(Path, Item, Lag, 0, MaxLag), Then = 1..MaxLag, not waypoint(Then), jump(Via, Then - Lag).
explored(step(Path, Item, Via), Past) :- may_jump(Path, Item, Lag, Past, _), jump(Via, (Past - Lag; -Lag)).
explored(step(Path, Item, Via), Past) :-
    may_jump(Path, Item, Lag, Past, MaxLag), waypoint(Then), Then <= MaxLag, jump(Via, Then - Lag).

in_play(Path) :- explored(Path, _).
in_play(Path) :- named_path(Path).

% A route is a path that may yet break Definition 1(3). It ends with the move From -Via-> Item.
route(base(Base), Base, start, Base, start, 0, 0) :- in_play(base(Base)), item(Base).
route(step(Path, Next, Role), Base, Item, Next, Role, Lag, Hops + 1) :-
    in_play(step(Path, Next, Role)), route(Path, Base, From, Item, Via, Lag, Hops),
    may_follow(From, Item, Via, Next, Role).
route(step(Path, Item, Via), Base, Item, Item, Via, Lag + Change, Hops + 1) :-
    in_play(step(Path, Item, Via)), route(Path, Base, From, Item, _, Lag, Hops), From != Item,
    jump(Via, Change), 0 <= Lag + Change.

path(Path, Base, Item, Lag, Hops) :- route(Path, Base, _, Item, _, Lag, Hops), not barred(Path).
