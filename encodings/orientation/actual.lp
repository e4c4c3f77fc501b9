% Keeps only a model's own orientation, so that there is no answer set if the model breaks the knowledge
% (docs/learning.md).
%
% Reads    acyclic.lp
%          actual/2 of colliders.lp
% Derives  nothing; it only constrains

#include "acyclic.lp".
#defined actual/2.

:- actual(From, To), not arrow(From, To).
:- required(Cause, Effect, Lag, any), not adjacent(Cause, Effect, Lag, _).
:- required(Cause, Effect, Lag, Path), Path != any, not adjacent(Cause, Effect, Lag, Path).
