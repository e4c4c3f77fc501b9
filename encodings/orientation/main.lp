% Entry: phase II of TRCD (section 7) on an exported model. The last answer set, which is optimal, holds
% the model's unshielded triples and the arrows that the rules draw from them.
%
% Reads    triples.lp, derivations.lp, fixed.lp
% Adds to  actual/2, adjacent/4, use/1

#include "triples.lp".
#include "derivations.lp".
#include "fixed.lp".

use("temporal precedence"; "fixed attribute"; "final attribute"; "knowledge";
    "collider"; "RBO"; "KNC"; "CA"; "MR3"; "MR4").

causal((Item, Cause), (Base, Effect), Lag, Path) :-
    dependency(Path, Cause, Effect), prefix(base(Base), Path), ends(Path, Item, Lag).

adjacent(Cause, Effect, Lag, Path) :- causal(Cause, Effect, Lag, Path).
adjacent(Effect, Cause, 0, Way) :- causal(Cause, Effect, 0, Path), reverse(Path, Way, base(_)).

actual(Cause, Effect) :- causal(Cause, Effect, 0, _).
actual(past(Cause), Effect) :- causal(Cause, Effect, Lag, _), Lag > 0.

#show collider/3.
#show non_collider/3.
#show oriented/2.
