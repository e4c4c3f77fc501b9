% Which variables intersect a marked one (Definition 4, 1b), without listing the pairs. Two paths intersect if
% they end in the same item and time, and neither is a prefix of the other.
%
% Reads    model/paths.lp
%          marked(Query, Mark, Attribute, Place)     some variable in this place, or beyond it, has the mark
% Derives  place(Path, Place)                        the paths in one place intersect the same others
%          overlaps(Query, Mark, Attribute, Place)   each variable here intersects a marked one, or is one
% Adds to  marked/4

#include "../model/paths.lp".

% passed(Path, Item, Lag, Last): some path goes on from Path, whose longest prefix that ends there is Last.
passed(Path, Item, Lag, Path) :- path(Path, _, Item, Lag, _), path(step(Path, _, _), _, _, _, _).
passed(step(Path, Next, Via), Item, Lag, Last) :-
    passed(Path, Item, Lag, Last), passed(step(Path, Next, Via), Next, Then, step(Path, Next, Via)),
    (Next, Then) != (Item, Lag).
comes_back(step(Path, Item, Via), Last) :-
    passed(Path, Item, Lag, Last), path(step(Path, Item, Via), _, Item, Lag, _).

% So the paths of one item and time form a tree. Its leaves on one stem intersect the same paths, and share a place.
stem(Path, Last) :- comes_back(Path, Last).
stem(Path, (Base, Item, Lag)) :- path(Path, Base, Item, Lag, Hops), Hops > 0, not comes_back(Path, _).
place(Path, Path) :- comes_back(_, Path).
place(Path, leaves_of(Stem)) :- stem(Path, Stem), not comes_back(_, Path).
branch(Stem, Place) :- stem(Path, Stem), place(Path, Place).

% A mark travels towards the root, turns into another branch, and travels outwards.
marked(Query, Mark, Attribute, Stem) :-
    marked(Query, Mark, Attribute, Place), branch(Stem, Place), place(Stem, Stem).
overlaps(Query, Mark, Attribute, Other) :-
    marked(Query, Mark, Attribute, Place), branch(Stem, Place), branch(Stem, Other), Other != Place.
overlaps(Query, Mark, Attribute, leaves_of(Stem)) :- marked(Query, Mark, Attribute, leaves_of(Stem)).
overlaps(Query, Mark, Attribute, Place) :- overlaps(Query, Mark, Attribute, Stem), branch(Stem, Place).
