% d-connection in an ordinary DAG (section 6), whose edges may themselves be chosen, for any number of queries.
% With cycles it is sigma-connection. It shares no rule with the lifted walk,
% whose answers a witness may then confirm or refute.
%
% Reads    arc(Parent, Child)
%          stands_for(Query, Part, Node)   Part is x, y, given, or do for a given node that is set
%          feedback/0 of validity.lp
% Derives  passes(Query, From, To)         a move of the ball, from `start` by (Node, Direction) to `goal`
%          d_connected(Query)
%
% The nodes that are given are taken out of x and y, and a node that is still in both connects them.

#defined arc/2. #defined stands_for/3. #defined feedback/0.

passes(Query, start, (Node, up)) :- stands_for(Query, y, Node), not stands_for(Query, given, Node).

% Through a chain or a fork, unless its middle is given.
passes(Query, (Node, up), (Parent, up)) :-
    ball(Query, (Node, up)), arc(Parent, Node), not stands_for(Query, given, Node).
passes(Query, (Node, Direction), (Child, down)) :-
    ball(Query, (Node, Direction)), arc(Node, Child), not stands_for(Query, given, Node).

% A given node sends a falling ball back up, which opens every collider above it.
passes(Query, (Node, down), (Parent, up)) :-
    ball(Query, (Node, down)), arc(Parent, Node), observed(Query, Node).
observed(Query, Node) :- stands_for(Query, given, Node), not stands_for(Query, do, Node).

% A given node lets the ball cross the edges from it that lie on a cycle, which lead to its own ancestors.
upstream(Query, Node, Node) :- feedback, observed(Query, Node).
upstream(Query, Node, Parent) :-
    upstream(Query, Node, Child), arc(Parent, Child), not stands_for(Query, do, Parent).
passes(Query, (Child, Direction), (Node, looped)) :-
    passes(Query, (Child, Direction), (Node, up)), upstream(Query, Node, Child).
passes(Query, (Node, looped), (Parent, up)) :- ball(Query, (Node, looped)), arc(Parent, Node).
passes(Query, (Node, Direction), (Child, down)) :-
    ball(Query, (Node, Direction)), Direction != up, arc(Node, Child), upstream(Query, Node, Child).

passes(Query, (Node, Direction), goal) :-
    ball(Query, (Node, Direction)), stands_for(Query, x, Node), not stands_for(Query, given, Node).

ball(Query, State) :- passes(Query, _, State).
d_connected(Query) :- ball(Query, goal).
