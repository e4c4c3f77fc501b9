% d-separation on the published graph (Theorem 7). It claims some independencies that are false;
% separation/sound.lp does not.
%
% Reads    edges.lp, overlaps.lp, separation/bayes_ball.lp
% Adds to  arrives/4, connected/3, follow/3, lifted_edge/5, marked/4, selected_node/2
%
% An intersection of two variables has the edges of both, except to other intersections, and is in X, Y or Z if
% either is. There are too many to list, so they stay implicit.

#include "edges.lp".
#include "overlaps.lp".
#include "../separation/bayes_ball.lp".

lifted_edge(Below, Effect, up, Above, Cause) :- extended_edge(Above, Cause, Below, Effect, _).
lifted_edge(Above, Cause, down, Below, Effect) :- extended_edge(Above, Cause, Below, Effect, _).

selected_node(Path, Attribute) :- selected(Item, Attribute), path(Path, _, Item, _, _).

% Coming from a variable, the ball enters all intersections of the next one too.
enters(Query, Path, Attribute, up) :- source(Query, Path, Attribute).
enters(Query, Next, Neighbour, Direction) :-
    leaves(Query, Path, Attribute, Direction), lifted_edge(Path, Attribute, Direction, Next, Neighbour).

% A mark says what the ball does in the intersections of one variable. It may go on downwards or upwards, it
% falls into them, or Z stops it there. The other variable of each decides the rest.
marked(Query, sinks, Attribute, Place) :-
    enters(Query, Path, Attribute, _), place(Path, Place), not blocked(Query, Path, Attribute).
marked(Query, rises, Attribute, Place) :-
    enters(Query, Path, Attribute, up), place(Path, Place), not blocked(Query, Path, Attribute), caused(Attribute).
marked(Query, rises, Attribute, Place) :-
    enters(Query, Path, Attribute, down), place(Path, Place), blocked(Query, Path, Attribute).
marked(Query, falls, Attribute, Place) :- enters(Query, Path, Attribute, down), place(Path, Place).
marked(Query, stops, Attribute, Place) :- blocked(Query, Path, Attribute), place(Path, Place), caused(Attribute).
caused(Attribute) :- dependency(_, _, Attribute).

% From an intersection the ball goes on along the edges of this variable. For a marked one, that is nothing new.
shares(Query, Path, Attribute, down) :-
    overlaps(Query, sinks, Attribute, Place), place(Path, Place), not blocked(Query, Path, Attribute).
shares(Query, Path, Attribute, up) :-
    overlaps(Query, rises, Attribute, Place), place(Path, Place), not blocked(Query, Path, Attribute).
shares(Query, Path, Attribute, up) :-
    overlaps(Query, falls, Attribute, Place), place(Path, Place), blocked(Query, Path, Attribute).
shares(Query, Path, Attribute, up) :-
    overlaps(Query, stops, Attribute, Place), place(Path, Place), enters(Query, Path, Attribute, down).

follow(Path, Attribute, Direction) :- not prepared, shares(_, Path, Attribute, Direction).
arrives(Query, Next, Neighbour, Direction) :-
    shares(Query, Path, Attribute, Direction), lifted_edge(Path, Attribute, Direction, Next, Neighbour).

connected(Query, Path, Attribute) :- leaves(Query, Path, Attribute, down).
connected(Query, Path, Attribute) :- shares(Query, Path, Attribute, down).
