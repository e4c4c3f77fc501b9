% The unshielded triples that some skeleton realises (docs/verification.md), in the optimal answer set.
%
% Two adjacencies are first laid out in their free canonical skeleton, which depends on their paths alone. If an
% adjacency joins their ends there, a skeleton that closes a loop may still escape it, by burning a bridge that
% the adjacency needs (Lee and Honavar 2016). A loose canonical skeleton searches for such a loop.
%
% Reads    canonical_skeletons.lp
% Adds to  lays_out/3, loose/1, traces/3, triple/4, unshielded/3

#include "canonical_skeletons.lp".

other(left, right; right, left).

% A skeleton tests two adjacencies, for the attributes One and Other at their ends.
tested_in(free(Left, Right), One, Other) :- meet(_, adjacency(_, Left, One), adjacency(_, Right, Other)).
tested_in(loose(Left, Right, One, Other), One, Other) :- loose(loose(Left, Right, One, Other)).
lays_out(free(Left, Right), left, Left; free(Left, Right), right, Right) :- tested_in(free(Left, Right), _, _).
lays_out(Skeleton, left, Left; Skeleton, right, Right) :- loose(Skeleton), Skeleton = loose(Left, Right, _, _).

% Only a path that comes to one item twice at one time can burn a bridge.
may_burn(Path) :- brings(Path, Prefix, Item, Lag), brings(Path, Other, Item, Lag), Prefix != Other.
loose(loose(Left, Right, One, Other)) :- shields(free(Left, Right), Path, One, Other), may_burn(Path).
loose(loose(Left, Right, One, Other)) :- mismatched(free(Left, Right)), tested_in(free(Left, Right), One, Other).

tip(Skeleton, Side, (Side, Path), Lag) :- lays_out(Skeleton, Side, Path), ends(Path, _, Lag).

% A skeleton counts only if each adjacency reaches its own tip in it.
traces(Skeleton, (left, base(Item)), Path) :-
    lays_out(Skeleton, _, Path), instance(Skeleton, (left, base(Item)), _, _).
reaches_tip(Skeleton, Side) :-
    tip(Skeleton, Side, (Side, Path), Lag), terminal(Skeleton, (left, base(_)), Path, (Side, Path), Lag).

% joins_tips(Skeleton, Side, Path, Offset): Path leads from this tip to the other's instance, Offset time points
% off.
joins_tips(Skeleton, Side, Path, Reached - Lag) :-
    tip(Skeleton, Side, Start, 0), other(Side, Flank), tip(Skeleton, Flank, Node, Lag),
    terminal(Skeleton, Start, Path, Node, Reached).

% An adjacency between the two attributes shields the triple if it joins the tips.
% A lifelong attribute is one ground node at all times, so its time does not matter.
rival(Skeleton, left, Path, One, Other) :- tested_in(Skeleton, One, Other), adjacent(Other, One, _, Path).
rival(Skeleton, right, Path, One, Other) :- tested_in(Skeleton, One, Other), adjacent(One, Other, _, Path).
traces(Skeleton, Start, Path) :- rival(Skeleton, Side, Path, _, _), tip(Skeleton, Side, Start, 0).
shields(Skeleton, Path, One, Other) :-
    rival(Skeleton, Side, Path, One, Other), joins_tips(Skeleton, Side, Path, 0).
shields(Skeleton, Path, One, Other) :-
    rival(Skeleton, Side, Path, One, Other), lifelong((One; Other)), joins_tips(Skeleton, Side, Path, _).

% Nor is there a triple if its ends are one ground node.
one_tip(Skeleton, Lag) :-
    lays_out(Skeleton, left, Left), tip(Skeleton, right, Node, Lag), same(Skeleton, (left, Left), Node).
coincide(Skeleton, End, End) :- tested_in(Skeleton, End, End), one_tip(Skeleton, 0).
coincide(Skeleton, End, End) :- tested_in(Skeleton, End, End), one_tip(Skeleton, _), lifelong(End).

realises(Skeleton, One, Other) :-
    tested_in(Skeleton, One, Other), reaches_tip(Skeleton, left), reaches_tip(Skeleton, right),
    not shields(Skeleton, _, One, Other), not coincide(Skeleton, One, Other), not mismatched(Skeleton).

% Over a life, a link that comes and goes gives a final attribute several parents, however few it has at a time.
unshielded((Base, Effect), adjacency(0, Path, End), adjacency(0, Path, End)) :-
    incident((Base, Effect), adjacency(0, Path, End)), final(Base, Effect), lifelong(End),
    prefix(step(_, Link, _), Path), relationship(Link), not timeless(Link).
unshielded((Base, Effect), adjacency(0, Path, End), adjacency(0, Path, End)) :-
    incident((Base, Effect), adjacency(0, Path, End)), final(Base, Effect), lifelong(End),
    Path != base(Base), shifting(Base).

% From tip to tip: back along one adjacency, across to the other where they touch, and on to its end.
touch(Skeleton, Side, Prefix, Across) :-
    same(Skeleton, (Side, Prefix), (Flank, Across)), other(Side, Flank), ends(Prefix, _, Lag), ends(Across, _, Lag).
turn(Skeleton, Flank, Way, Across) :-
    touch(Skeleton, Side, Prefix, Across), lays_out(Skeleton, Side, Path), reverse(Path, Way, Prefix),
    other(Side, Flank).
way_so_far(Skeleton, Flank, Way, Across) :- turn(Skeleton, Flank, Way, Across).
way_so_far(Skeleton, Flank, step(Way, Item, Via), step(Prefix, Item, Via)) :-
    way_so_far(Skeleton, Flank, Way, Prefix), instance(Skeleton, (Flank, step(Prefix, Item, Via)), _, _),
    not jumps_after(Way, Via).
way_so_far(Skeleton, Flank, step(Way, Item, Whole), step(Prefix, Item, Via)) :-
    turn(Skeleton, Flank, step(Way, Item, Last), Prefix), instance(Skeleton, (Flank, step(Prefix, Item, Via)),
    _, _),
    jump(Last, First), jump(Via, Second), jump(Whole, First + Second).
tour(Skeleton, Side, Way) :-
    way_so_far(Skeleton, Flank, Way, Path), lays_out(Skeleton, Flank, Path), other(Side, Flank).
traces(Skeleton, Start, Way) :- tour(Skeleton, Side, Way), tip(Skeleton, Side, Start, 0).
way(Skeleton, Side, Way) :- tour(Skeleton, Side, Way), joins_tips(Skeleton, Side, Way, 0).

% Where it turns, a way may jump twice in a row. The two jumps are then joined.
jumps_after(step(Way, Item, Last), Via) :-
    reverse(_, step(Way, Item, Last), _), jump(Last, _), ends(step(_, Item, Via), _, _), jump(Via, _).

% Loose skeletons are independent of each other, so an optimum realises every triple that any skeleton does.
#maximize { 1@2, Skeleton : realises(Skeleton, _, _), loose(Skeleton) }.
#maximize { 1@1, Skeleton, Side : way(Skeleton, Side, _), loose(Skeleton) }.

seen(Middle, adjacency(0, Left, One), adjacency(Lag, Right, Other), Skeleton) :-
    meet(Middle, adjacency(0, Left, One), adjacency(Lag, Right, Other)),
    Skeleton = (free(Left, Right); loose(Left, Right, One, Other)), realises(Skeleton, One, Other).

unshielded(Middle, Left, Right) :- seen(Middle, Left, Right, _).
triple(Middle, Left, Right, Way) :- seen(Middle, Left, Right, Skeleton), way(Skeleton, left, Way).
triple(Middle, Right, Left, Way) :- seen(Middle, Left, Right, Skeleton), way(Skeleton, right, Way).
