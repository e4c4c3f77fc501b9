% The models that a result allows, one an answer set (docs/soundness.md, on results). Beside a query's program, it
% supplies the dependencies that have no direction.
%
% Reads    acyclic.lp, where adjacent/4 holds the open dependencies and required/4 the directed same-time ones
%          binding/3 of leeway.lp, as facts
% Derives  pointing(From, To)   the direction of an open edge in this model
% Adds to  dependency/3, stated_path/1

#include "acyclic.lp".
#defined binding/3.

:- binding(One, Middle, Other), arrow(One, Middle), arrow(Other, Middle).

pointing(From, To) :- arrow(From, To), adjacent(From, To, 0, _).
dependency(Path, Cause, Effect) :-
    pointing((Item, Cause), (Base, Effect)), adjacent((Item, Cause), (Base, Effect), 0, Path).

% Every member then tracks the same paths, so the grounder settles all that depends on paths alone.
stated_path(Path) :- adjacent(_, _, 0, Path).
