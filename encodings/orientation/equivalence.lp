% The equivalence class of a model: each answer set is one model with the same adjacencies and, on every
% skeleton, the same unshielded colliders. The cautious consequences are the compelled arrows.
% This states the definition, and shares no orientation rule (docs/verification.md).
%
% Reads    acyclic.lp, and colliders.lp on the triples of triples.lp
% Derives  reversed(From, To)   this member turns an arrow of the model

#include "acyclic.lp".
#include "colliders.lp".

:- collider(One, Middle, _), not arrow(One, Middle).
:- non_collider(One, Middle, Other), arrow(One, Middle), arrow(Other, Middle).

reversed(From, To) :- actual(From, To), edge(From, To), arrow(To, From).

% A member that turns many arrows stands witness for them all.
#heuristic reversed(From, To) : actual(From, To), edge(From, To). [1, true]
#project reversed/2.
