% Where an instance may be, seen from the base, and where one move takes it. Terminal sets burn bridges.
%
% A place is a path, for an instance that is surely in its terminal set, or far(Kind, Lag), for any
% instance of a kind. Paths that Definition 1(3) bars are places too: they still hold instances.
%
% Reads    instance_types.lp, and through it model/paths.lp, whose paths are the ones tracked
%          model/dependencies.lp
%          jumps(Place, Via)               derive this jump too, besides those of the dependencies
% Derives  window(Lag), reach(Lag)         the deepest lag of any tracked path, and of any dependency
%          place(Place, Item, Lag), tracked(Path, Item, Lag), place_kind(Place, Kind)
%          holds(Kind, Lag, Place)         a place for every instance of this kind at this lag
%          before(Prefix, Path)            a proper prefix
%          lone(Path)                      it holds at most one instance
%          lands(Place, Item, Via, Next)   after this move the instance is in one of the places Next
%          disjoint(Path, Other)           they end in the same item and time, but share no instance

#include "instance_types.lp".
#include "../model/dependencies.lp".

window(Window) :- Window = #max { 0; Lag : route(_, _, _, _, _, Lag, _) }.
reach(Reach) :- Reach = #max { 0; Lag : leg_end(_, _, Lag) }.

tracked(Path, Item, Lag) :- route(Path, _, _, Item, _, Lag, _).

% Whenever the base or one of its members exists, it is on the path that jumps straight there.
own_past(self(Base), 0, base(Base)) :- explore(Base, _, _).
own_past(member(Entity, Base, Role), 0, step(base(Base), Entity, Role)) :-
    kind_of(step(base(Base), Entity, Role), member(Entity, Base, Role)).
own_past(Kind, Lag, step(Path, Item, Via)) :-
    own_past(Kind, 0, Path), route(step(Path, Item, Via), _, Item, Item, Via, Lag, _).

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

% A link may lead back to the instance that the path came from. If it is single-valued, that is all it can do.
lands(step(Path, Item, Role), From, Role, Path) :-
    route(step(Path, Item, Role), _, From, Item, Role, _, _), From != Item.
onward(Path, Next, Role, Lag) :- route(Path, _, From, Item, Via, Lag, _), may_follow(From, Item, Via, Next, Role).

% Any other link reaches a new instance ...
lands(Path, Next, Role, step(Path, Next, Role)) :-
    onward(Path, Next, Role, Lag), tracked(step(Path, Next, Role), Next, Lag).
lands(Path, Next, Role, Place) :-
    onward(Path, Next, Role, Lag), not tracked(step(Path, Next, Role), Next, Lag),
    kind_of(Path, Kind), becomes(Kind, Next, Role, Other), holds(Other, Lag, Place).

% ... or one that a prefix already holds. But not if the path goes on from that prefix by the opposite
% move, or reached it along a single-valued link of this kind: it would have met this instance sooner.
lands(Path, Next, Role, Prefix) :-
    before(Prefix, Path), route(Prefix, _, From, Next, Last, Lag, _), onward(Path, Next, Role, Lag),
    tracked(Path, Item, _), not before(step(Prefix, Item, Role), Path), may_follow(From, Next, Last, Item, Role).

lands(far(Kind, Lag), Next, Role, Place) :-
    place(far(Kind, Lag), Item, _), linked(Item, Next, Role), becomes(Kind, Next, Role, Other),
    holds(Other, Lag, Place).

% Jumps from every place to every time would be quadratic in the lag, so only those in use are derived.
% The future is never a place: nothing there is a cause of X, Y or Z.
travelled(Via; Back) :- leg(_, step(_, _, Via)), jump(Via, _), opposite(Via, Back).
jumps(Place, Via) :- place(Place, _, _), travelled(Via).
aims(Place, Item, Via, Lag + Change) :-
    jumps(Place, Via), place(Place, Item, Lag), jump(Via, Change), Lag + Change >= 0.

% A path's anchor is the path without a last jump. Wherever the instance goes in time, the anchor holds it,
% and so one jump from there reaches it ...
anchor(Path, Path, Lag) :- route(Path, _, From, Item, _, Lag, _), From != Item.
anchor(step(Path, Item, Via), Path, Lag) :- route(step(Path, Item, Via), _, Item, Item, Via, Lag, _).
lands(Path, Item, Via, Next) :- aims(Path, Item, Via, Lag), anchor(Path, Anchor, _), anchor(Next, Anchor, Lag).
lands(Path, Item, Via, Place) :-
    aims(Path, Item, Via, Lag), anchor(Path, Anchor, _), not anchor(_, Anchor, Lag),
    kind_of(Path, Kind), holds(Kind, Lag, Place).

% ... unless a prefix already holds it, with the same exceptions as for a link.
lands(Path, Item, Via, Prefix) :-
    aims(Path, Item, Via, Lag), anchor(Path, Anchor, _), not tracked(Anchor, Item, Lag),
    before(Prefix, Anchor), route(Prefix, _, _, Item, Last, Lag, _), Last != Via,
    opposite(Via, Back), not before(step(Prefix, Item, Back), Path).

lands(far(Kind, Lag), Item, Via, Place) :- aims(far(Kind, Lag), Item, Via, Then), holds(Kind, Then, Place).

% A path shares nothing with its prefixes, and disjoint paths stay so along a link that is
% single-valued backwards.
disjoint(Prefix, Path; Path, Prefix) :-
    before(Prefix, Path), tracked(Prefix, Item, Lag), tracked(Path, Item, Lag).
disjoint(step(Path, Item, Via), step(Other, Item, Via)) :-
    disjoint(Path, Other), route(step(Path, Item, Via), _, From, Item, Via, _, _),
    tracked(step(Other, Item, Via), _, _), opposite(Via, Back), single(Item, From, Back).
