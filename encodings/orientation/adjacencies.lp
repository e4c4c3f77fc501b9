% The pairs of adjacencies that could meet head to head at one attribute, and so tell a direction.
%
% Reads    model/schema.lp, adjacent/4 of knowledge.lp
%          unshielded(Middle, Left, Right)   a pair that triples.lp or tagg/triples.lp accepts
% Derives  meet(Middle, Left, Right)   each arm is arm(Lag, Path, End), seen from Middle; Left is same-time
%          unshielded_triple(One, Middle, Other)  the attributes of an unshielded pair; One may be past(Attribute)
%          ends(Path, Item, Lag)       for the paths of adjacencies, and their prefixes
%          back(Path, Way, Prefix)     Way leads from the end of a same-time Path back to its Prefix

#include "../model/schema.lp".
#defined adjacent/4. #defined unshielded/3.

lifelong((Item, Name)) :- fixed(Item, Name).

% Nothing that varies points into a fixed attribute.
arm(Middle, arm(Lag, Path, End)) :- adjacent(End, Middle, Lag, Path), not lifelong(Middle).
arm(Middle, arm(Lag, Path, End)) :- adjacent(End, Middle, Lag, Path), lifelong(End).

% Time has already directed two lagged arms. An arm meets itself where it reaches several instances.
meet(Middle, arm(0, Path, End), Right) :-
    arm(Middle, arm(0, Path, End)), arm(Middle, Right), arm(0, Path, End) <= Right.

unshielded_triple(Other, Middle, One) :- unshielded(Middle, arm(_, _, One), arm(0, _, Other)).
unshielded_triple(past(Other), Middle, One) :- unshielded(Middle, arm(_, _, One), arm(Lag, _, Other)), Lag > 0.

prefix(Path) :- adjacent(_, _, _, Path).
prefix(Path) :- prefix(step(Path, _, _)).

% A way from the end of one arm to the end of another may jump between any two of their times.
span(Periods) :- prefix(step(_, _, (earlier(Periods); later(Periods)))).
span(Lag - Other) :- visits(Lag), visits(Other), Lag > Other.
visits(Lag) :- ends(_, _, Lag).

ends(base(Item), Item, 0) :- prefix(base(Item)).
ends(step(Path, Item, Via), Item, Lag + Change) :-
    prefix(step(Path, Item, Via)), ends(Path, _, Lag), shift(Via, Change).

back(Path, base(Item), Path) :- adjacent((Item, _), _, 0, Path).
back(Path, step(Way, Item, Back), Prefix) :-
    back(Path, Way, step(Prefix, _, Via)), ends(Prefix, Item, _), opposite(Via, Back).
