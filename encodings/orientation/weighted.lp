% Conflicting evidence: an optimal answer set is an acyclic orientation that gives up the least weight
% (docs/orientation.md).
%
% Reads    acyclic.lp
%          finding(Id, Status, One, Middle, Other, Weight)   Status is collider or non_collider
%          margin(Weight)
%          watched(From, To)   chosen freely, and so set by assumptions
% Derives  overruled(Id)
%          turned(From, To)    a watched arrow that points the other way

#include "acyclic.lp".
#defined finding/6. #defined margin/1.

overruled(Id) :- finding(Id, collider, One, Middle, Other, _), arrow(Middle, (One; Other)).
overruled(Id) :- finding(Id, non_collider, One, Middle, Other, _), arrow(One, Middle), arrow(Other, Middle).

:~ overruled(Id), finding(Id, _, _, _, _, Weight). [Weight, Id]

% The margin is a reward for turning a watched arrow. An optimum that forgoes it proves them all safe.
{ watched(From, To) } :- edge(From, To).
turned(From, To) :- watched(From, To), arrow(To, From).
:~ not turned(_, _), margin(Weight). [Weight, margin]
#heuristic arrow(To, From) : watched(From, To). [1, sign]
