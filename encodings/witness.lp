% A skeleton whose ground graph d-connects a query, and so refutes its independence (Definition 6).
% A node is (Instance, Attribute). A fixed attribute has one node for all times, written with lag 0.
%
% Reads    skeleton.lp
%          dependency(Path, Cause, Effect)
%          asked(Part, Path, Attribute)   Part is x, y or given
% Derives  viewpoint(Instance)            the base instance, at lag 0
%          ground_edge(Cause, Effect)     those that can matter to the query
%          stands_for(Part, Node)
%          passes(From, To)               a move of the Bayes ball, from `start` by (Node, Direction) to `goal`
%
% With --heuristic=Domain, no row of the first answer set's skeleton can be left out.

#include "skeleton.lp".
#defined dependency/3. #defined asked/3.

named_path(Path) :- dependency(Path, _, _).
named_path(Path) :- asked(_, Path, _).

node((Item, Key, Lag), Attribute, ((Item, Key, Lag), Attribute)) :-
    possible((Item, Key, Lag)), relevant(Item, Attribute), not fixed(Item, Attribute).
node((Item, Key, Lag), Attribute, ((Item, Key, 0), Attribute)) :-
    possible((Item, Key, Lag)), relevant(Item, Attribute), fixed(Item, Attribute).

% A connecting path keeps to the ancestors of the query's variables.
relevant(Item, Attribute) :- asked(_, Path, Attribute), path(Path, _, Item, _, _).
relevant(Item, Cause) :- relevant(Base, Effect), dependency(Path, Cause, Effect), path(Path, Base, Item, _, _).

trace((Base, Key, Lag), Path) :-
    dependency(Path, _, Effect), path(Path, Base, _, _, _), relevant(Base, Effect), possible((Base, Key, Lag)).
ground_edge(Parent, Child) :-
    dependency(Path, Cause, Effect), reaches(Start, Path, End), node(Start, Effect, Child), node(End, Cause, Parent).

% Instances are interchangeable, so the base instance uses the lowest numbers that it can.
skips_number(Key) :- lists(Key, _, Entity, Number), Number > 1, not lists(Key, _, Entity, Number - 1).
may_view((Base, 1, 0)) :- asked(y, Path, _), path(Path, Base, _, _, _), entity(Base).
may_view((Base, Key, 0)) :-
    asked(y, Path, _), path(Path, Base, _, _, _), relationship(Base),
    possible((Base, Key, 0)), not skips_number(Key).
1 { viewpoint(Instance) : may_view(Instance) } 1.

trace(Start, Path) :- may_view(Start), asked(_, Path, _).
stands_for(Part, Node) :- asked(Part, Path, Attribute), viewpoint(Start), reaches(Start, Path, End), node(End, Attribute, Node).

% The ball goes up to parents and down to children. A given node stops it, or sends it back up.
% The nodes that are given are taken out of x and y.
passes(start, (Node, up)) :- stands_for(y, Node), not stands_for(given, Node).
passes((Node, up), (Parent, up)) :- ball((Node, up)), not stands_for(given, Node), ground_edge(Parent, Node).
passes((Node, down), (Parent, up)) :- ball((Node, down)), stands_for(given, Node), ground_edge(Parent, Node).
passes((Node, Direction), (Child, down)) :-
    ball((Node, Direction)), not stands_for(given, Node), ground_edge(Node, Child).
passes((Node, Direction), goal) :- ball((Node, Direction)), not stands_for(given, Node), stands_for(x, Node).
ball(State) :- passes(_, State).

:- not ball(goal).

#heuristic exists(Instance) : possible(Instance). [1, false]
