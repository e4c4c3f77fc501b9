% The pairs of adjacencies that could meet head to head at one attribute, and so tell a direction (section 7).
%
% Reads    model/reverse.lp, adjacent/4 of knowledge.lp
%          unshielded(Middle, Left, Right)   a pair that triples.lp or tagg/triples.lp accepts
%          triple(Middle, Near, Far, Way)    the same, seen from the end of the same-time adjacency Near,
%                                            from where Way leads to the end of Far
% Derives  incident(Middle, Adjacency)   adjacency(Lag, Path, End), seen from Middle, may point into it
%          meet(Middle, Left, Right)   two of those; Left is same-time
%          unshielded_triple(One, Middle, Other)   its attributes; One may be past(Attribute)
%          lifelong(Attribute)         it has one value for life
% Adds to  span/1, stated_path/1

#include "../model/reverse.lp".
#defined adjacent/4. #defined unshielded/3.

lifelong((Item, Name)) :- lifelong(Item, Name).

% Nothing that varies points into a fixed attribute, and a final one points into nothing that varies.
points_away(End, (Item, Name)) :- adjacent(End, (Item, Name), _, _), fixed(Item, Name), not lifelong(End).
points_away((Item, Name), Middle) :- adjacent((Item, Name), Middle, _, _), final(Item, Name), not lifelong(Middle).
incident(Middle, adjacency(Lag, Path, End)) :- adjacent(End, Middle, Lag, Path), not points_away(End, Middle).

% Time has already directed two lagged adjacencies. An adjacency meets itself where it reaches several instances.
meet(Middle, adjacency(0, Path, End), Right) :-
    incident(Middle, adjacency(0, Path, End)), incident(Middle, Right), adjacency(0, Path, End) <= Right.

unshielded_triple(Other, Middle, One) :- unshielded(Middle, adjacency(_, _, One), adjacency(0, _, Other)).
unshielded_triple(past(Other), Middle, One) :-
    unshielded(Middle, adjacency(_, _, One), adjacency(Lag, _, Other)), Lag > 0.

stated_path(Path) :- adjacent(_, _, _, Path).

% A way from the end of one adjacency to the end of another may jump between any two of their times.
span(Lag - Other) :- visits(Lag), visits(Other), Lag > Other.
visits(Lag) :- ends(_, _, Lag).
