% Conflicting evidence: an optimal answer set is an acyclic orientation that gives up the least weight
% (docs/verification.md).
%
% Reads    acyclic.lp
%          finding(Id, Status, One, Middle, Other, Weight)   Status is collider or non_collider
%          margin(Weight)
% Derives  overruled(Id)
%          turned(From, To)    a challenge to this arrow, which points the other way

#include "acyclic.lp".
#defined finding/6. #defined margin/1.

overruled(Id) :- finding(Id, collider, One, Middle, Other, _), arrow(Middle, (One; Other)).
overruled(Id) :- finding(Id, non_collider, One, Middle, Other, _), arrow(One, Middle), arrow(Other, Middle).

:~ overruled(Id), finding(Id, _, _, _, _, Weight). [Weight, Id]

% The margin is a reward for a challenge. An optimum that forgoes it proves all arrows that may still be challenged.
{ turned(From, To) } :- edge(From, To), arrow(To, From).
:~ not turned(_, _), margin(Weight). [Weight, margin]
#heuristic turned(From, To). [1, true]
#heuristic arrow(From, To) : edge(From, To). [1, sign]
