% Where an instance may be, seen from the base, and where one move takes it. Terminal sets burn bridges.
%
% A place is a path, for an instance that is surely in its terminal set, or far(Kind, Lag), for any
% instance of a kind. Paths that Definition 1(3) bars are places too: they still hold instances.
%
% Reads    kinds.lp, and through it paths.lp, whose paths are the ones tracked
%          legs.lp
% Derives  window(Lag), reach(Lag)         the deepest lag of any tracked path, and of any dependency
%          place(Place, Item, Lag), tracked(Path, Item, Lag), place_kind(Place, Kind)
%          holds(Kind, Lag, Place)         a place for every instance of this kind at this lag
%          before(Prefix, Path)            a proper prefix
%          lone(Path)                      it holds at most one instance
%          lands(Place, Item, Via, Next)   after this move the instance is in one of the places Next
%          disjoint(Path, Other)           they end in the same item and time, but share no instance

#include "kinds.lp".
#include "legs.lp".

window(Window) :- Window = #max { 0; Lag : route(_, _, _, _, _, Lag, _) }.
reach(Reach) :- Reach = #max { 0; Lag : leg_end(_, _, Lag) }.

tracked(Path, Item, Lag) :- route(Path, _, _, Item, _, Lag, _).

% The ball reaches the base or a member at another time step by step, so on the path that only steps back.
% Through a fixed attribute it may skip a time when the instance was absent, but only links make that matter.
may_skip :- fixed(_, _), relationship(_).
own_past(self(Base), 0, base(Base)) :- explore(Base, _, _).
own_past(member(Entity, Base, Role), 0, step(base(Base), Entity, Role)) :-
    kind_of(step(base(Base), Entity, Role), member(Entity, Base, Role)).
own_past(Kind, Lag + 1, step(Path, Item, earlier)) :-
    own_past(Kind, Lag, Path), tracked(step(Path, Item, earlier), _, _), Lag = 0 : may_skip.

holds(Kind, Lag, Path) :- own_past(Kind, Lag, Path).
holds(Kind, Lag, far(Kind, Lag)) :-
    kind(Kind, _), window(Window), reach(Reach), Lag = 0..Window + Reach, not own_past(Kind, Lag, _).

place(Path, Item, Lag) :- tracked(Path, Item, Lag).
place(far(Kind, Lag), Item, Lag) :- holds(Kind, Lag, far(Kind, Lag)), kind(Kind, Item).
place_kind(Path, Kind) :- kind_of(Path, Kind).
place_kind(far(Kind, Lag), Kind) :- place(far(Kind, Lag), _, _).

before(Path, step(Path, Item, Via)) :- tracked(step(Path, Item, Via), _, _).
before(Prefix, step(Path, Item, Via)) :- before(Prefix, Path), tracked(step(Path, Item, Via), _, _).

lone(base(Base)) :- tracked(base(Base), _, _).
lone(step(Path, Item, Via)) :-
    lone(Path), route(step(Path, Item, Via), _, From, Item, Via, _, _), single(From, Item, Via).

% A move may lead back to the instance that the path came from. If it turns back along a single-valued
% link, that is all it can do. The future is never a place: nothing there is a cause of X, Y or Z.
lands(step(Path, Item, Via), From, Back, Path) :-
    route(step(Path, Item, Via), _, From, Item, Via, _, _), opposite(Via, Back).
onward(Path, Next, Onward, Lag + Change) :-
    route(Path, _, From, Item, Via, Lag, _), may_follow(From, Item, Via, Next, Onward),
    shift(Onward, Change), Lag + Change >= 0.

% Any other move reaches a new instance ...
lands(Path, Next, Via, step(Path, Next, Via)) :- tracked(step(Path, Next, Via), _, _).
lands(Path, Next, Via, Place) :-
    onward(Path, Next, Via, Lag), not tracked(step(Path, Next, Via), Next, Lag),
    kind_of(Path, Kind), becomes(Kind, Next, Via, Other), holds(Other, Lag, Place).

% ... or one that a prefix already holds. But not if the path goes on from that prefix by the opposite
% move, or reached it along a single-valued link of this kind: it would have met this instance sooner.
lands(Path, Next, Via, Prefix) :-
    before(Prefix, Path), route(Prefix, _, From, Next, Last, Lag, _), onward(Path, Next, Via, Lag),
    tracked(Path, Item, _), opposite(Via, Back),
    not before(step(Prefix, Item, Back), Path), may_follow(From, Next, Last, Item, Back).

lands(far(Kind, Lag), Next, Via, Place) :-
    place(far(Kind, Lag), _, _), becomes(Kind, Next, Via, Other), shift(Via, Change),
    holds(Other, Lag + Change, Place).

% A path shares nothing with its prefixes, and disjoint paths stay so along a link that is
% single-valued backwards.
disjoint(Prefix, Path; Path, Prefix) :-
    before(Prefix, Path), tracked(Prefix, Item, Lag), tracked(Path, Item, Lag).
disjoint(step(Path, Item, Via), step(Other, Item, Via)) :-
    disjoint(Path, Other), route(step(Path, Item, Via), _, From, Item, Via, _, _),
    tracked(step(Other, Item, Via), _, _), opposite(Via, Back), single(Item, From, Back).
