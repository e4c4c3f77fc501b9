% The directions that attributes with one value for life impose (docs/verification.md).
%
% Reads    model/candidates.lp, adjacent/4 of knowledge.lp, and arrow/2 of acyclic.lp if it is loaded
% Adds to  imposed/4, named_path/1

#include "../model/candidates.lp".
#defined adjacent/4. #defined arrow/2.

named_path(Path) :- adjacent(_, _, 0, Path).

imposed((Base, Effect), (Item, Cause), "fixed attribute", none) :-
    adjacent((Item, Cause), (Base, Effect), 0, Path), ruled_out(Path, Cause, Effect, fixed_effect).
imposed((Base, Effect), (Item, Cause), "final attribute", none) :-
    adjacent((Item, Cause), (Base, Effect), 0, Path), ruled_out(Path, Cause, Effect, final_cause).

% An unchanging attribute that causes a fixed one is fixed itself, and one that a final one causes is final.
trait((Item, Name)) :- fixed(Item, Name).
trait((Item, Name)) :- unchanging(Item, Name), arrow((Item, Name), Effect), trait(Effect).
:- arrow((Item, Cause), Effect), trait(Effect), adjacent((Item, Cause), Effect, 0, Path),
   not steady_cause(Path, Cause).

outcome((Item, Name)) :- final(Item, Name).
outcome((Item, Name)) :- unchanging(Item, Name), arrow(Cause, (Item, Name)), outcome(Cause).
:- arrow(Cause, Effect), outcome(Cause), not outcome(Effect).
