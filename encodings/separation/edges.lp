% Edges between places that cover every edge of every ground graph: if a node is in a place, then each
% of its parents and children is in a place that an edge leads to.
%
% Reads    abstract_nodes.lp, and containment.lp if it is loaded
%          follow(Place, Attribute, Direction)   the nodes whose edges are wanted
% Derives  edge(Place, Attribute, Direction, Next, Neighbour)   up to a parent, or down to a child
%          forgotten(Place, Attribute)   a node older than the window; history.lp goes on from there

#include "abstract_nodes.lp".
#defined follow/3. #defined empty/1.

% A course is a dependency's path, walked up from the effect or down from the cause.
course(up(Onward), Base, Effect, up, Cause) :- dependency(Onward, Cause, Effect), leg(Onward, base(Base)).
course(down(Onward), Item, Cause, down, Effect) :-
    dependency(Onward, Cause, Effect), leg_end(Onward, Item, _).
spans(up(Onward), base(Base), Onward; down(Onward), Onward, base(Base)) :- leg(Onward, base(Base)).
next(up(Onward), Done, Item, Via, step(Done, Item, Via)) :- leg(Onward, step(Done, Item, Via)).
next(down(Onward), step(Done, Item, Via), From, Back, Done) :-
    leg(Onward, step(Done, Item, Via)), leg_end(Done, From, _), opposite(Via, Back).

% A course never meets an instance twice. So if the place where it began, or the one it has just left,
% holds a single instance, it does not land there again.
same_instance(Path, Path) :- lone(Path).
travels(Course, Start, First, Start, Start) :-
    follow(Start, Attribute, Direction), place(Start, Item, _), course(Course, Item, Attribute, Direction, _),
    spans(Course, First, _), not exact(Course, Start), not forgotten(Start, Attribute).
travels(Course, Start, Further, Place, Next) :-
    travels(Course, Start, Done, Previous, Place), next(Course, Done, Item, Via, Further),
    lands(Place, Item, Via, Next), not empty(Next),
    not same_instance(Start, Next), not same_instance(Previous, Next).

% From the base itself, a dependency's cause is exactly its own path.
exact(up(Onward), base(Base)) :- explore(Base, _, _), leg(Onward, base(Base)).
named_path(Onward) :- exact(up(Onward), _).

arrival(up(Onward), Base, Onward) :- exact(up(Onward), Base), not empty(Onward).
arrival(Course, Start, Place) :- travels(Course, Start, Last, _, Place), spans(Course, _, Last).

timed_edge(Start, Attribute, Direction, Place, Neighbour) :-
    arrival(Course, Start, Place), course(Course, _, Attribute, Direction, Neighbour).
edge(Start, Attribute, up, Place, Cause) :-
    timed_edge(Start, Attribute, up, Place, Cause), not forgotten(Start, Attribute).
edge(Start, Attribute, down, Place, Effect) :-
    timed_edge(Start, Attribute, down, Place, Effect), not forgotten(Start, Attribute),
    not forgotten(Place, Effect).

forgotten(Place, Attribute) :-
    window(Window), place(Place, Item, Lag), Lag > Window, attribute(Item, Attribute),
    not fixed(Item, Attribute).

% A fixed attribute is one node for life, and has children at every time.
lifelong(Place, Attribute, Other) :-
    fixed(Item, Attribute), follow(Place, Attribute, down), place(Place, Item, Lag),
    place_kind(Place, Kind), holds(Kind, Then, Other), Then != Lag.
follow(Other, Attribute, down) :- lifelong(_, Attribute, Other).
edge(Place, Attribute, down, Below, Effect) :-
    lifelong(Place, Attribute, Other), timed_edge(Other, Attribute, down, Below, Effect),
    not forgotten(Below, Effect).
