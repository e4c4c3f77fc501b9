% Where an instance may be, seen from the base, and where one move takes it. Terminal sets burn bridges
% (docs/soundness.md, step 1).
%
% An abstract node is a path, for an instance that is surely in its terminal set, or far(Type, Lag), for any
% instance of a type. Paths that Definition 1(3) bars are abstract nodes too: they still hold instances.
%
% Reads    instance_types.lp, and through it model/paths.lp, whose paths are the ones tracked
%          model/prefixes.lp, model/levels.lp
%          jumps(Node, Via)               derive this jump too, besides those of the dependencies
% Derives  window(Lag), reach(Lag)         the deepest lag of any tracked path, and of any dependency
%          abstract_node(Node, Item, Lag), tracked(Path, Item, Lag), node_type(Node, Type)
%          holds(Type, Lag, Node)         an abstract node for every instance of this type at this lag
%          lone(Path)                      it holds at most one instance
%          lands(Node, Item, Via, Next)   after this move the instance is in one of the abstract nodes Next
%          disjoint(Path, Other)           they end in the same item and time, but share no instance
% Adds to  jumps/2, levels_wanted/1

#include "instance_types.lp".
#include "../model/prefixes.lp".
#include "../model/levels.lp".

window(Window) :- Window = #max { 0; Lag : route(_, _, _, _, _, Lag, _) }.
reach(Reach) :- Reach = #max { 0; Lag : ends(_, _, Lag) }.

tracked(Path, Item, Lag) :- route(Path, _, _, Item, _, Lag, _).

% Whenever the base or one of its members exists, it is on the path that jumps straight there.
own_past(self(Base), 0, base(Base)) :- explore(Base, _, _).
own_past(member(Entity, Base, Role), 0, step(base(Base), Entity, Role)) :-
    path_type(step(base(Base), Entity, Role), member(Entity, Base, Role)).
own_past(Type, Lag, step(Path, Item, Via)) :-
    own_past(Type, 0, Path), route(step(Path, Item, Via), _, Item, Item, Via, Lag, _).

holds(Type, Lag, Path) :- own_past(Type, Lag, Path).
holds(Type, Lag, far(Type, Lag)) :-
    instance_type(Type, _), window(Window), reach(Reach), Lag = 0..Window + Reach, not own_past(Type, Lag, _).

abstract_node(Path, Item, Lag) :- tracked(Path, Item, Lag).
abstract_node(far(Type, Lag), Item, Lag) :- holds(Type, Lag, far(Type, Lag)), instance_type(Type, Item).
node_type(Path, Type) :- path_type(Path, Type).
node_type(far(Type, Lag), Type) :- abstract_node(far(Type, Lag), _, _).

levels_wanted(Path) :- tracked(Path, _, _).

lone(base(Base)) :- tracked(base(Base), _, _).
lone(step(Path, Item, Via)) :-
    lone(Path), route(step(Path, Item, Via), _, From, Item, Via, _, _), single(From, Item, Via).

% Of a tie's two ends, the one that the path came from is burned.
lone(step(step(Path, Link, Role), Entity, Role)) :-
    lone(step(Path, Link, Role)), symmetric(Link), tracked(step(step(Path, Link, Role), Entity, Role), _, _).

% A link may lead back to the instance that the path came from. If it is single-valued, that is all it can do.
lands(step(Path, Item, Role), From, Role, Path) :-
    route(step(Path, Item, Role), _, From, Item, Role, _, _), From != Item.
may_cross(Path, Next, Role, Lag) :-
    route(Path, _, From, Item, Via, Lag, _), may_follow(From, Item, Via, Next, Role).

% Any other link reaches a new instance ...
lands(Path, Next, Role, step(Path, Next, Role)) :-
    may_cross(Path, Next, Role, Lag), tracked(step(Path, Next, Role), Next, Lag).
lands(Path, Next, Role, Node) :-
    may_cross(Path, Next, Role, Lag), not tracked(step(Path, Next, Role), Next, Lag),
    path_type(Path, Type), becomes(Type, Next, Role, Other), holds(Other, Lag, Node).

% ... or one that a prefix already holds. But not if the path goes on from that prefix by the opposite
% move, or reached it along a single-valued link of this sort: it would have met this instance sooner.
lands(Path, Next, Role, Prefix) :-
    before(Prefix, Path), route(Prefix, _, From, Next, Last, Lag, _), may_cross(Path, Next, Role, Lag),
    tracked(Path, Item, _), not before(step(Prefix, Item, Role), Path), may_follow(From, Next, Last, Item, Role).

lands(far(Type, Lag), Next, Role, Node) :-
    abstract_node(far(Type, Lag), Item, _), linked(Item, Next, Role), becomes(Type, Next, Role, Other),
    holds(Other, Lag, Node).

% Jumps from every abstract node to every time would be quadratic in the lag, so only those in use are derived.
% The future is never an abstract node: nothing there is a cause of X, Y or Z.
travelled(Via; Back) :- prefix(step(_, _, Via), _), jump(Via, _), opposite(Via, Back).
jumps(Node, Via) :- abstract_node(Node, _, _), travelled(Via).
aims(Node, Item, Via, Lag + Change) :-
    jumps(Node, Via), abstract_node(Node, Item, Lag), jump(Via, Change), Lag + Change >= 0.

% A path's anchor is the path without a last jump. Wherever the instance goes in time, the anchor holds it,
% and so one jump from there reaches it ...
anchor(Path, Path, Lag) :- route(Path, _, From, Item, _, Lag, _), From != Item.
anchor(step(Path, Item, Via), Path, Lag) :- route(step(Path, Item, Via), _, Item, Item, Via, Lag, _).
lands(Path, Item, Via, Next) :- aims(Path, Item, Via, Lag), anchor(Path, Anchor, _), anchor(Next, Anchor, Lag).
lands(Path, Item, Via, Node) :-
    aims(Path, Item, Via, Lag), anchor(Path, Anchor, _), not anchor(_, Anchor, Lag),
    path_type(Path, Type), holds(Type, Lag, Node).

% ... unless a prefix already holds it, with the same exceptions as for a link.
lands(Path, Item, Via, Prefix) :-
    aims(Path, Item, Via, Lag), anchor(Path, Anchor, _), not tracked(Anchor, Item, Lag),
    before(Prefix, Anchor), route(Prefix, _, _, Item, Last, Lag, _), Last != Via,
    opposite(Via, Back), not before(step(Prefix, Item, Back), Path).

lands(far(Type, Lag), Item, Via, Node) :- aims(far(Type, Lag), Item, Via, Then), holds(Type, Then, Node).

% A path shares nothing with its prefixes, and disjoint paths stay so along a link that is
% single-valued backwards.
disjoint(Prefix, Path; Path, Prefix) :-
    before(Prefix, Path), tracked(Prefix, Item, Lag), tracked(Path, Item, Lag).
disjoint(step(Path, Item, Via), step(Other, Item, Via)) :-
    disjoint(Path, Other), route(step(Path, Item, Via), _, From, Item, Via, _, _),
    tracked(step(Other, Item, Via), _, _), opposite(Via, Back), single(Item, From, Back).
