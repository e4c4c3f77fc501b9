% The unshielded triples that some skeleton realises, in the optimal answer set.
%
% Two arms are first laid out in their free scene, which depends on their paths alone. If an adjacency
% joins their ends there, a skeleton that closes a loop may still escape it, by burning a bridge that the
% adjacency needs (Lee and Honavar 2016). A loose scene searches for one.
%
% Reads    scenes.lp
% Derives  triple(Middle, Near, Far, Way)   seen from the end of the same-time arm Near,
%                                           from where Way leads to the end of the arm Far
%          unshielded(Middle, Left, Right)  the pairs of arms behind them

#include "scenes.lp".

other(left, right; right, left).

% A scene stages two arms for a pair of end attributes.
stages(free(Left, Right), One, Other) :- meet(_, arm(_, Left, One), arm(_, Right, Other)).
stages(loose(Left, Right, One, Other), One, Other) :- shielded(free(Left, Right), One, Other).
paths(free(Left, Right), Left, Right) :- stages(free(Left, Right), _, _).
paths(loose(Left, Right, One, Other), Left, Right) :- loose(loose(Left, Right, One, Other)).
loose(loose(Left, Right, One, Other)) :- stages(loose(Left, Right, One, Other), _, _), may_loop(free(Left, Right)).
may_loop(Scene) :- node(Scene, (Item, Side, Path), _), node(Scene, (Item, Side, Other), _), Path != Other.
may_loop(Scene) :- node(Scene, (Item, left, step(_, _, _)), _), node(Scene, (Item, right, step(_, _, _)), _).
scene(Scene, left, Left; Scene, right, Right) :- paths(Scene, Left, Right).

tip(Scene, Side, (Item, Side, Path), Lag) :- scene(Scene, Side, Path), ends(Path, Item, Lag).

% A scene counts only if each arm reaches its own tip in it.
follow(Scene, (Item, left, base(Item)), Path) :- scene(Scene, _, Path), node(Scene, (Item, left, base(Item)), _).
holds(Scene, Side) :-
    tip(Scene, Side, (Item, Side, Path), Lag), arrives(Scene, (_, left, base(_)), Path, (Item, Side, Path), Lag).

% spans(Scene, Side, Path, Offset): Path leads from this tip to the other's instance, Offset time points off.
spans(Scene, Side, Path, Reached - Lag) :-
    tip(Scene, Side, Start, 0), other(Side, Flank), tip(Scene, Flank, Node, Lag), arrives(Scene, Start, Path, Node, Reached).

% A fixed attribute is one ground node at all times, so its time does not matter.
rival(Scene, left, Other, Path, One, Other) :- stages(Scene, One, Other), adjacent(Other, One, _, Path).
rival(Scene, right, One, Path, One, Other) :- stages(Scene, One, Other), adjacent(One, Other, _, Path).
follow(Scene, Start, Path) :- rival(Scene, Side, _, Path, _, _), tip(Scene, Side, Start, 0).
shielded(Scene, One, Other) :- rival(Scene, Side, _, Path, One, Other), spans(Scene, Side, Path, 0).
shielded(Scene, One, Other) :- rival(Scene, Side, Cause, Path, One, Other), lifelong(Cause), spans(Scene, Side, Path, _).

one_tip(Scene, Lag) :- tip(Scene, left, Node, _), tip(Scene, right, Other, Lag), same(Scene, Node, Other).
coincide(Scene, End, End) :- stages(Scene, End, End), one_tip(Scene, 0).
coincide(Scene, End, End) :- stages(Scene, End, End), one_tip(Scene, _), lifelong(End).

realises(Scene, One, Other) :-
    stages(Scene, One, Other), holds(Scene, left), holds(Scene, right),
    not shielded(Scene, One, Other), not coincide(Scene, One, Other).

% From tip to tip: back along one arm, across to the other where they touch, and on to its end.
onward(Scene, Side, Way, Across) :-
    scene(Scene, Side, Path), back(Path, Way, Prefix), other(Side, Flank),
    same(Scene, (Item, Side, Prefix), (Item, Flank, Across)), ends(Prefix, _, Lag), ends(Across, _, Lag).
onward(Scene, Side, step(Way, Item, Via), step(Prefix, Item, Via)) :-
    onward(Scene, Side, Way, Prefix), other(Side, Flank), node(Scene, (Item, Flank, step(Prefix, Item, Via)), _).
tour(Scene, Side, Way) :- onward(Scene, Side, Way, Path), other(Side, Flank), scene(Scene, Flank, Path).
follow(Scene, Start, Way) :- tour(Scene, Side, Way), tip(Scene, Side, Start, 0).
way(Scene, Side, Way) :- tour(Scene, Side, Way), spans(Scene, Side, Way, 0).

% Loose scenes are independent of each other, so an optimum realises every triple that any skeleton does.
#maximize { 1@2, Scene : realises(Scene, _, _), loose(Scene); 1@1, Scene, Side : way(Scene, Side, _), loose(Scene) }.

seen(Middle, arm(0, Left, One), arm(Lag, Right, Other), Scene) :-
    meet(Middle, arm(0, Left, One), arm(Lag, Right, Other)),
    Scene = (free(Left, Right); loose(Left, Right, One, Other)), realises(Scene, One, Other).

unshielded(Middle, Left, Right) :- seen(Middle, Left, Right, _).
triple(Middle, Left, Right, Way) :- seen(Middle, Left, Right, Scene), way(Scene, left, Way).
triple(Middle, Right, Left, Way) :- seen(Middle, Left, Right, Scene), way(Scene, right, Way).
