% The directions that attributes fixed for life impose.
%
% Reads    model/candidates.lp, adjacent/4 of knowledge.lp
% Derives  imposed/4 of knowledge.lp

#include "../model/candidates.lp".
#defined adjacent/4.

named_path(Path) :- adjacent(_, _, 0, Path).

imposed((Base, Effect), (Item, Cause), "fixed attribute", none) :-
    adjacent((Item, Cause), (Base, Effect), 0, Path), ruled_out(Path, Cause, Effect, fixed_effect).
