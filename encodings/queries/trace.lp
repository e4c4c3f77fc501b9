% The moves of the ball that separation/sound.lp rolls from Y, so that a way to X can be read off.
%
% Reads    separation/sound.lp, query.lp
% Derives  follows(State, Next)
%              A state is start, goal or at(Place, Attribute, How). The ball got there by going up or
%              down, or because it may be the same node as the one before.

#include "../separation/sound.lp".
#include "query.lp".

state(Place, Attribute, Direction) :- arrives(y, Place, Attribute, Direction).
open(Place, Attribute, Direction) :- state(Place, Attribute, Direction), not blocked(y, Place, Attribute).

follows(start, at(Path, Attribute, up)) :- asked(y, Path, Attribute).
follows(at(Place, Attribute, In), at(Next, Neighbour, Out)) :-
    open(Place, Attribute, In), edge(Place, Attribute, Out, Next, Neighbour), (In, Out) != (down, up).

follows(at(Place, Attribute, down), at(Path, Attribute, same);
        at(Path, Attribute, same), at(Above, Cause, up)) :-
    state(Place, Attribute, down), overlap(Place, Attribute, Path), given(y, Path, Attribute),
    edge(Path, Attribute, up, Above, Cause).

follows(at(Place, Attribute, In), at(Path, Attribute, same); at(Path, Attribute, same), goal) :-
    open(Place, Attribute, In), overlap(Place, Attribute, Path),
    asked(x, Path, Attribute), not blocked(y, Path, Attribute).
