% Same-time feedback, by the sigma-separation of Forré and Mooij (docs/soundness.md, step 10). A given node that is
% no collider stops a walk only at an edge from it that leaves its strongly connected component.
%
% Reads    bayes_ball.lp, edges.lp
%          feedback/0 of validity.lp
% Derives  in_loop(Node, Attribute, Direction, Next, Neighbour)   this edge may lie on a ground cycle
% Adds to  arrives/4, follow/3

#include "bayes_ball.lp".
#include "edges.lp".
#defined feedback/0.

at_once((Item, Cause), (Base, Effect)) :-
    feedback, dependency(Path, Cause, Effect), prefix(base(Base), Path), ends(Path, Item, 0).
feeds(Cause, Effect) :- at_once(Cause, Effect).
feeds(Cause, Effect) :- feeds(Cause, Between), at_once(Between, Effect).
on_cycle(Cause, Effect; Effect, Cause) :- at_once(Cause, Effect), feeds(Effect, Cause).

% A ground cycle lies within one time point, or among lifelong nodes, and its attributes form a cycle too.
in_loop(Node, Attribute, Direction, Next, Neighbour) :-
    on_cycle((Item, Attribute), (Other, Neighbour)), lifted_edge(Node, Attribute, Direction, Next, Neighbour),
    abstract_node(Node, Item, Lag), abstract_node(Next, Other, Then), Lag = Then : not lifelong(Item, Attribute).

% Outside the window only selected nodes are given, and their times are not told apart.
in_loop(Node, Attribute, Direction, Next, Neighbour) :-
    on_cycle((Item, Attribute), (Other, Neighbour)), selected(Item, Attribute; Other, Neighbour),
    lifted_edge(Node, Attribute, Direction, Next, Neighbour).

% A ball that climbs to a node within a loop may go on as if it had fallen there. One that has fallen to a node
% may fall on within a loop, even if the node is given. No loop passes through a node that is set.
arrives(Query, Above, Cause, down) :-
    leaves(Query, Node, Effect, up), in_loop(Node, Effect, up, Above, Cause),
    not severed(Query, Node, Effect, up, Above, Cause), not intervened(Query, Above, Cause).
arrives(Query, Below, Effect, down) :-
    arrives(Query, Node, Cause, down), in_loop(Node, Cause, down, Below, Effect),
    not severed(Query, Node, Cause, down, Below, Effect), not intervened(Query, Node, Cause).

follow(Node, Cause, down) :- not prepared, arrives(_, Node, Cause, down), on_cycle((_, Cause), _).
