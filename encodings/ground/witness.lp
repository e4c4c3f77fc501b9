% A skeleton whose ground graph d-connects a query, and so refutes its independence (Definition 6).
% A node is (Instance, Attribute). A lifelong attribute has one node for all times, written with lag 0.
%
% Reads    skeleton.lp
%          dependency/3 of model/prefixes.lp
%          asked/3 of queries/query.lp
% Derives  viewpoint(Instance)            the base instance, at lag 0
% Adds to  arc/2, named_path/1, stands_for/3, trace/2
%
% It gives d_connection.lp the one query `asked`. With --heuristic=Domain, the first answer set has no smaller
% witness among its rows.

#include "skeleton.lp".
#include "d_connection.lp".
#defined dependency/3. #defined asked/3.

named_path(Path) :- dependency(Path, _, _).
named_path(Path) :- asked(_, Path, _).

ground_node((Item, Key, Lag), Attribute, ((Item, Key, Lag), Attribute)) :-
    possible((Item, Key, Lag)), attribute(Item, Attribute), not lifelong(Item, Attribute).
ground_node((Item, Key, Lag), Attribute, ((Item, Key, 0), Attribute)) :-
    possible((Item, Key, Lag)), attribute(Item, Attribute), lifelong(Item, Attribute).

trace((Base, Key, Lag), Path) :- dependency(Path, _, _), path(Path, Base, _, _, _), possible((Base, Key, Lag)).
arc(Parent, Child) :-
    dependency(Path, Cause, Effect), reaches(Start, Path, End),
    ground_node(Start, Effect, Child), ground_node(End, Cause, Parent).

% Instances are interchangeable, so the base instance uses the lowest numbers that it can.
asked_from(Base) :- asked(_, Path, _), path(Path, Base, _, _, _).
skips_number(Key) :- lists(Key, _, Entity, Number), Number > 1, not lists(Key, _, Entity, Number - 1).
may_view((Base, 1, 0)) :- asked_from(Base), population(Base, _).
may_view((Base, Key, 0)) :-
    asked_from(Base), not population(Base, _), possible((Base, Key, 0)), not skips_number(Key).
1 { viewpoint(Instance) : may_view(Instance) } 1 :- asked(_, _, _).

trace(Start, Path) :- may_view(Start), asked(_, Path, _).
stands_for(asked, Part, Node) :-
    asked(Part, Path, Attribute), viewpoint(Start), reaches(Start, Path, End), ground_node(End, Attribute, Node).
stands_for(asked, given, Node) :- stands_for(asked, do, Node).
stands_for(asked, given, Node) :-
    selected(Item, Attribute), exists((Item, Key, Lag)), ground_node((Item, Key, Lag), Attribute, Node).

:- asked(_, _, _), not d_connected(asked).

% A link changes hands only where these bounds hold no witness without that.
#heuristic changes_hands(Relationship, Key) : possible((Relationship, Key, 0)), keyed(Relationship). [2, false]
#heuristic exists(Instance) : possible(Instance). [1, false]
