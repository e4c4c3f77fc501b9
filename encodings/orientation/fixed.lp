% The directions that attributes fixed for life impose (docs/orientation.md).
%
% Reads    model/candidates.lp, adjacent/4 of knowledge.lp
% Adds to  imposed/4, named_path/1

#include "../model/candidates.lp".
#defined adjacent/4.

named_path(Path) :- adjacent(_, _, 0, Path).

imposed((Base, Effect), (Item, Cause), "fixed attribute", none) :-
    adjacent((Item, Cause), (Base, Effect), 0, Path), ruled_out(Path, Cause, Effect, fixed_effect).
