% The unshielded triples that some skeleton realises, in the optimal answer set.
%
% Two arms are first laid out in their free scene, which depends on their paths alone. If an adjacency
% joins their ends there, a skeleton that closes a loop may still escape it, by burning a bridge that the
% adjacency needs (Lee and Honavar 2016). A loose scene searches for one.
%
% Reads    canonical_skeletons.lp
% Derives  unshielded(Middle, Left, Right)  a pair of arms that meet
%          triple(Middle, Near, Far, Way)   the same, seen from the end of the same-time arm Near,
%                                           from where Way leads to the end of the arm Far

#include "canonical_skeletons.lp".

other(left, right; right, left).

% A scene stages two arms, for the attributes One and Other at their ends.
stages(free(Left, Right), One, Other) :- meet(_, arm(_, Left, One), arm(_, Right, Other)).
stages(loose(Left, Right, One, Other), One, Other) :- loose(loose(Left, Right, One, Other)).
scene(free(Left, Right), left, Left; free(Left, Right), right, Right) :- stages(free(Left, Right), _, _).
scene(Scene, left, Left; Scene, right, Right) :- loose(Scene), Scene = loose(Left, Right, _, _).

% Only a path that comes to one item twice at one time can burn a bridge.
may_burn(Path) :- brings(Path, Prefix, Item, Lag), brings(Path, Other, Item, Lag), Prefix != Other.
loose(loose(Left, Right, One, Other)) :- shields(free(Left, Right), Path, One, Other), may_burn(Path).

tip(Scene, Side, (Side, Path), Lag) :- scene(Scene, Side, Path), ends(Path, _, Lag).

% A scene counts only if each arm reaches its own tip in it.
follow(Scene, (left, base(Item)), Path) :- scene(Scene, _, Path), node(Scene, (left, base(Item)), _, _).
holds(Scene, Side) :-
    tip(Scene, Side, (Side, Path), Lag), arrives(Scene, (left, base(_)), Path, (Side, Path), Lag).

% spans(Scene, Side, Path, Offset): Path leads from this tip to the other's instance, Offset time points off.
spans(Scene, Side, Path, Reached - Lag) :-
    tip(Scene, Side, Start, 0), other(Side, Flank), tip(Scene, Flank, Node, Lag),
    arrives(Scene, Start, Path, Node, Reached).

% An adjacency between the two attributes shields the triple if it joins the tips.
% A fixed attribute is one ground node at all times, so its time does not matter.
rival(Scene, left, Other, Path, One, Other) :- stages(Scene, One, Other), adjacent(Other, One, _, Path).
rival(Scene, right, One, Path, One, Other) :- stages(Scene, One, Other), adjacent(One, Other, _, Path).
follow(Scene, Start, Path) :- rival(Scene, Side, _, Path, _, _), tip(Scene, Side, Start, 0).
shields(Scene, Path, One, Other) :- rival(Scene, Side, _, Path, One, Other), spans(Scene, Side, Path, 0).
shields(Scene, Path, One, Other) :-
    rival(Scene, Side, Cause, Path, One, Other), lifelong(Cause), spans(Scene, Side, Path, _).

% Nor is there a triple if its ends are one ground node.
one_tip(Scene, Lag) :-
    scene(Scene, left, Left), tip(Scene, right, Node, Lag), same(Scene, (left, Left), Node).
coincide(Scene, End, End) :- stages(Scene, End, End), one_tip(Scene, 0).
coincide(Scene, End, End) :- stages(Scene, End, End), one_tip(Scene, _), lifelong(End).

realises(Scene, One, Other) :-
    stages(Scene, One, Other), holds(Scene, left), holds(Scene, right),
    not shields(Scene, _, One, Other), not coincide(Scene, One, Other).

% From tip to tip: back along one arm, across to the other where they touch, and on to its end.
touch(Scene, Side, Prefix, Across) :-
    same(Scene, (Side, Prefix), (Flank, Across)), other(Side, Flank), ends(Prefix, _, Lag), ends(Across, _, Lag).
turn(Scene, Flank, Way, Across) :-
    touch(Scene, Side, Prefix, Across), scene(Scene, Side, Path), back(Path, Way, Prefix), other(Side, Flank).
onward(Scene, Flank, Way, Across) :- turn(Scene, Flank, Way, Across).
onward(Scene, Flank, step(Way, Item, Via), step(Prefix, Item, Via)) :-
    onward(Scene, Flank, Way, Prefix), node(Scene, (Flank, step(Prefix, Item, Via)), _, _),
    not jumps_after(Way, Via).
onward(Scene, Flank, step(Way, Item, Whole), step(Prefix, Item, Via)) :-
    turn(Scene, Flank, step(Way, Item, Last), Prefix), node(Scene, (Flank, step(Prefix, Item, Via)), _, _),
    jump(Last, First), jump(Via, Second), jump(Whole, First + Second).
tour(Scene, Side, Way) :- onward(Scene, Flank, Way, Path), scene(Scene, Flank, Path), other(Side, Flank).
follow(Scene, Start, Way) :- tour(Scene, Side, Way), tip(Scene, Side, Start, 0).
way(Scene, Side, Way) :- tour(Scene, Side, Way), spans(Scene, Side, Way, 0).

% Where it turns, a way may jump twice in a row. The two jumps are then joined.
jumps_after(step(Way, Item, Last), Via) :-
    back(_, step(Way, Item, Last), _), jump(Last, _), prefix(step(_, Item, Via)), jump(Via, _).

% Loose scenes are independent of each other, so an optimum realises every triple that any skeleton does.
#maximize { 1@2, Scene : realises(Scene, _, _), loose(Scene) }.
#maximize { 1@1, Scene, Side : way(Scene, Side, _), loose(Scene) }.

seen(Middle, arm(0, Left, One), arm(Lag, Right, Other), Scene) :-
    meet(Middle, arm(0, Left, One), arm(Lag, Right, Other)),
    Scene = (free(Left, Right); loose(Left, Right, One, Other)), realises(Scene, One, Other).

unshielded(Middle, Left, Right) :- seen(Middle, Left, Right, _).
triple(Middle, Left, Right, Way) :- seen(Middle, Left, Right, Scene), way(Scene, left, Way).
triple(Middle, Right, Left, Way) :- seen(Middle, Left, Right, Scene), way(Scene, right, Way).
