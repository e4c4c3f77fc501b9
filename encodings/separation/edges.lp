% Edges between abstract nodes that cover every edge of every ground graph: if an abstract node holds a ground
% node, then each of its parents and children is in one that an edge leads to (docs/soundness.md, step 2).
%
% Reads    abstract_nodes.lp, and containment.lp if it is loaded
%          follow/3 of bayes_ball.lp
% Derives  forgotten(Node, Attribute)   a node older than the window; history.lp goes on from there
%          traversal(Traversal, Item, Attribute, Direction, Neighbour)   up(Path) or down(Path) of a dependency
%          runs(Traversal, First, Last)                the prefixes where it begins and ends
%          next(Traversal, Prefix, Item, Via, Further)   its move from one prefix to the next
%          arrival(Traversal, Start, Node)             it may lead from one abstract node to the other
% Adds to  follow/3, lifted_edge/5, named_path/1

#include "abstract_nodes.lp".
#defined follow/3. #defined empty/1.

% A traversal is a dependency's path, walked up from the effect or down from the cause.
traversal(up(Onward), Base, Effect, up, Cause) :- dependency(Onward, Cause, Effect), prefix(base(Base), Onward).
traversal(down(Onward), Item, Cause, down, Effect) :-
    dependency(Onward, Cause, Effect), ends(Onward, Item, _).
runs(up(Onward), base(Base), Onward; down(Onward), Onward, base(Base)) :- prefix(base(Base), Onward).
next(up(Onward), Done, Item, Via, step(Done, Item, Via)) :- prefix(step(Done, Item, Via), Onward).
next(down(Onward), step(Done, Item, Via), From, Back, Done) :-
    prefix(step(Done, Item, Via), Onward), undoes(step(Done, Item, Via), From, Back).

% A traversal never meets an instance twice. So if the abstract node where it began, or the one it has just left,
% holds a single instance, it does not land there again.
same_instance(Path, Path) :- lone(Path).
travels(Traversal, Start, First, Start, Start) :-
    follow(Start, Attribute, Direction), abstract_node(Start, Item, _),
    traversal(Traversal, Item, Attribute, Direction, _),
    runs(Traversal, First, _), not exact(Traversal, Start), not forgotten(Start, Attribute).
travels(Traversal, Start, Further, Node, Next) :-
    travels(Traversal, Start, Done, Previous, Node), next(Traversal, Done, Item, Via, Further),
    lands(Node, Item, Via, Next), not empty(Next),
    not same_instance(Start, Next), not same_instance(Previous, Next).

% From the base itself, a dependency's cause is exactly its own path.
exact(up(Onward), base(Base)) :- explore(Base, _, _), prefix(base(Base), Onward).
named_path(Onward) :- exact(up(Onward), _).

arrival(up(Onward), Base, Onward) :- exact(up(Onward), Base), not empty(Onward).
arrival(Traversal, Start, Node) :- travels(Traversal, Start, Last, _, Node), runs(Traversal, _, Last).

timed_edge(Start, Attribute, Direction, Node, Neighbour) :-
    arrival(Traversal, Start, Node), traversal(Traversal, _, Attribute, Direction, Neighbour).
lifted_edge(Start, Attribute, up, Node, Cause) :-
    timed_edge(Start, Attribute, up, Node, Cause), not forgotten(Start, Attribute).
lifted_edge(Start, Attribute, down, Node, Effect) :-
    timed_edge(Start, Attribute, down, Node, Effect), not forgotten(Start, Attribute),
    not forgotten(Node, Effect).

forgotten(Node, Attribute) :-
    window(Window), abstract_node(Node, Item, Lag), Lag > Window, attribute(Item, Attribute),
    not lifelong(Item, Attribute).

% A lifelong attribute is one node for life, and has children at every time.
other_time(Node, Attribute, Other) :-
    lifelong(Item, Attribute), follow(Node, Attribute, down), abstract_node(Node, Item, Lag),
    node_type(Node, Type), holds(Type, Then, Other), Then != Lag.
follow(Other, Attribute, down) :- other_time(_, Attribute, Other).
lifted_edge(Node, Attribute, down, Below, Effect) :-
    other_time(Node, Attribute, Other), timed_edge(Other, Attribute, down, Below, Effect),
    not forgotten(Below, Effect).
