% Which variables intersect a marked one (Definition 4, 1b), in time linear in the paths. Two paths intersect if
% they end in the same item and time, and neither is a prefix of the other.
%
% Reads    model/paths.lp
%          marked(Query, Mark, Path, Attribute)
% Derives  place(Path, Place)                       the paths in one place intersect the same others
%          overlaps(Query, Mark, Attribute, Place)  each variable here intersects a marked one, or is one

#include "../model/paths.lp".
#defined marked/4.

% passed(Path, Item, Lag, Last): some path goes on from Path, whose longest prefix that ends there is Last.
passed(Path, Item, Lag, Path) :- path(Path, _, Item, Lag, _), path(step(Path, _, _), _, _, _, _).
passed(step(Path, Next, Via), Item, Lag, Last) :-
    passed(Path, Item, Lag, Last), passed(step(Path, Next, Via), Next, Then, step(Path, Next, Via)),
    (Next, Then) != (Item, Lag).
comes_back(step(Path, Item, Via), Last) :-
    passed(Path, Item, Lag, Last), path(step(Path, Item, Via), _, Item, Lag, _).

% Most paths have none that comes back to them. Of these, all that come back to one prefix, or to none, are alike.
place(Path, at(Item, Lag, Path)) :- comes_back(_, Path), path(Path, _, Item, Lag, _).
place(Path, at(Item, Lag, step(Last, any, any))) :-
    comes_back(Path, Last), not comes_back(_, Path), path(Path, _, Item, Lag, _).
place(Path, at(Item, Lag, step(base(Base), any, any))) :-
    path(Path, Base, Item, Lag, Hops), Hops > 0, not comes_back(_, Path), not comes_back(Path, _).

% The places of one item and time, with their prefixes, form a tree.
branch(at(Item, Lag, Path), Place) :- place(_, Place), Place = at(Item, Lag, step(Path, _, _)).
branch(at(Item, Lag, Path), Place) :- branch(Place, _), Place = at(Item, Lag, step(Path, _, _)).

% A mark travels towards the base, turns into another branch, and travels outwards.
inwards(Query, Mark, Attribute, Place) :- marked(Query, Mark, Path, Attribute), place(Path, Place).
inwards(Query, Mark, Attribute, Stem) :- inwards(Query, Mark, Attribute, Place), branch(Stem, Place).
overlaps(Query, Mark, Attribute, Other) :-
    inwards(Query, Mark, Attribute, Place), branch(Stem, Place), branch(Stem, Other), Other != Place.
overlaps(Query, Mark, Attribute, Place) :- overlaps(Query, Mark, Attribute, Stem), branch(Stem, Place).
overlaps(Query, Mark, Attribute, Place) :-
    inwards(Query, Mark, Attribute, Place), Place = at(_, _, step(_, any, any)).
