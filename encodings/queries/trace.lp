% The moves of the ball that separation/sound.lp rolls from Y, so that a way to X can be read off
% (docs/queries.md). The file that includes this one says where a way ends.
%
% Reads    separation/sound.lp
%          traced(Query)   the ball from Y
% Derives  follows(State, Next)
%              A state is start, goal or at(Node, Attribute, How). The ball got there by going up or down,
%              by going up within a loop, or because it may be the same node as the one before.
%          state(Node, Attribute, How)
%          open(Node, Attribute, How), fallen(Node, Attribute, How)   the ball may pass there, or turn

#include "../separation/sound.lp".
#defined traced/1.

state(Node, Attribute, How) :- follows(_, at(Node, Attribute, How)).
open(Node, Attribute, How) :-
    state(Node, Attribute, How), How = (up; down), traced(Query), not blocked(Query, Node, Attribute).
fallen(Node, Attribute, How) :- state(Node, Attribute, How), How = (down; looped).
removed(Node, Attribute) :- traced(Query), intervened(Query, Node, Attribute).

follows(start, at(Path, Attribute, up)) :- traced(Query), source(Query, Path, Attribute).
follows(at(Node, Attribute, In), at(Next, Neighbour, Out)) :-
    open(Node, Attribute, In), lifted_edge(Node, Attribute, Out, Next, Neighbour), (In, Out) != (down, up).

follows(at(Node, Attribute, In), at(Path, Attribute, same);
        at(Path, Attribute, same), at(Above, Cause, up)) :-
    fallen(Node, Attribute, In), overlap(Node, Attribute, Path), traced(Query), given(Query, Path, Attribute),
    lifted_edge(Path, Attribute, up, Above, Cause).

follows(at(Node, Attribute, In), at(Above, Cause, up)) :-
    fallen(Node, Attribute, In), selected_node(Node, Attribute), lifted_edge(Node, Attribute, up, Above, Cause).

follows(at(Node, Effect, In), at(Above, Cause, looped)) :-
    follows(at(Node, Effect, In), at(Above, Cause, up)), in_loop(Node, Effect, up, Above, Cause),
    traced(_), not removed(Above, Cause).
follows(at(Node, Cause, In), at(Below, Effect, down)) :-
    fallen(Node, Cause, In), in_loop(Node, Cause, down, Below, Effect), not removed(Node, Cause).
