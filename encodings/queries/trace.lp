% The moves of the ball that separation/sound.lp rolls from Y, so that a way to X can be read off
% (docs/queries.md).
%
% Reads    separation/sound.lp, query.lp
% Derives  follows(State, Next)
%              A state is start, goal or at(Node, Attribute, How). The ball got there by going up or
%              down, or because it may be the same node as the one before.

#include "../separation/sound.lp".
#include "query.lp".

state(Node, Attribute, Direction) :- arrives(y, Node, Attribute, Direction).
open(Node, Attribute, Direction) :- state(Node, Attribute, Direction), not blocked(y, Node, Attribute).

follows(start, at(Path, Attribute, up)) :- asked(y, Path, Attribute).
follows(at(Node, Attribute, In), at(Next, Neighbour, Out)) :-
    open(Node, Attribute, In), lifted_edge(Node, Attribute, Out, Next, Neighbour), (In, Out) != (down, up).

follows(at(Node, Attribute, down), at(Path, Attribute, same);
        at(Path, Attribute, same), at(Above, Cause, up)) :-
    state(Node, Attribute, down), overlap(Node, Attribute, Path), given(y, Path, Attribute),
    lifted_edge(Path, Attribute, up, Above, Cause).

follows(at(Node, Attribute, down), at(Above, Cause, up)) :-
    state(Node, Attribute, down), selected_node(Node, Attribute), lifted_edge(Node, Attribute, up, Above, Cause).

follows(at(Node, Attribute, In), at(Path, Attribute, same); at(Path, Attribute, same), goal) :-
    open(Node, Attribute, In), overlap(Node, Attribute, Path),
    asked(x, Path, Attribute), not blocked(y, Path, Attribute).
