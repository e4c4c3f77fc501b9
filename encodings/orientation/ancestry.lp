% Which attributes affect which, whatever is hidden (docs/learning.md). An answer set says of each adjacency whether
% one end causes the other, and an optimal one gives up the least weight of facts.
%
% Reads    knowledge.lp
%          reading(Id, Cause, Lag, Effect, Path)   an adjacency from one end; a lagged one only from the past
%          one_value(Attribute)           it has one value for life, and so no time
%          screens(Fact, Id, Weight)      the cause of this reading is an ancestor of a variable beside it
%          opens(Fact, Id, Weight)        it is an ancestor of none
%          beside(Fact, Attribute, Lag)
%          plural(Fact)                   some variable of an opening is not one value of the base instance
%          short_chains                   follow three steps at most, which keeps a large model tractable
%          tolerance(Weight)
%          drawn(Id)                      this reading is to be marked
% Derives  direct(Id)                     the reading holds, with no observed attribute in between
%          unrelated(Cause, Lag, Effect)  the one is no ancestor of the other
%          denied(Id, Mark)               a challenge to the mark cause or suspect

#include "knowledge.lp".
#defined reading/5. #defined one_value/1. #defined screens/3. #defined opens/3. #defined beside/3.
#defined plural/1. #defined tolerance/1. #defined drawn/1. #defined short_chains/0.

% Neither reading of an adjacency need hold: a hidden cause may be all that joins its ends.
{ direct(Id) } :- reading(Id, Cause, Lag, Effect, _), Lag > 0.
{ direct(Id) } :- reading(Id, Cause, 0, Effect, _), Cause != Effect, not imposed(Effect, Cause, _, _).
affects(Cause, Lag, Effect) :- direct(Id), reading(Id, Cause, Lag, Effect, _).
#edge (Cause, Effect) : affects(Cause, 0, Effect).

% Time, tiers and the like only rule a reading out. That a dependency is required says that it holds.
:- required(Cause, Effect, Lag, Path), reading(Id, Cause, Lag, Effect, Path), not direct(Id).
:- required(Cause, Effect, Lag, any), not affects(Cause, Lag, Effect).

% Ancestry is followed only from the attributes in question, and only as far ahead as they are asked about.
about(Fact, Cause, Lag) :- screens(Fact, Id, _), reading(Id, Cause, Lag, _, _).
about(Fact, Cause, Lag) :- opens(Fact, Id, _), reading(Id, Cause, Lag, _, _), not plural(Fact).
rules_out(Fact, Cause, From - To, Other) :-
    opens(Fact, _, _), about(Fact, Cause, From), beside(Fact, Other, To), From >= To.
in_question(Cause, Lag, Other) :- rules_out(_, Cause, Lag, Other).
in_question(Cause, Lag, Effect) :- drawn(Id), reading(Id, Cause, Lag, Effect, _).
within_reach(Cause, 0..Lag) :- about(_, Cause, Lag).

% Of short chains, a lineage has two steps at most. The third is for that from a given variable to the effect.
lineage(Cause, Lag, Effect) :- affects(Cause, Lag, Effect).
lineage(Cause, Lag + Further, Effect) :-
    short_chains, affects(Cause, Lag, Between), affects(Between, Further, Effect),
    within_reach(Cause, Lag + Further), (Cause, 0) != (Effect, Lag + Further).
lineage(Cause, Lag + Further, Effect) :-
    not short_chains, lineage(Cause, Lag, Between), affects(Between, Further, Effect),
    within_reach(Cause, Lag + Further).

% That one attribute is no ancestor of another is never a loss, so it is chosen, wherever no chain refutes it.
% A definition would cost the solver a variable for each chain.
{ unrelated(Cause, Lag, Effect) } :- in_question(Cause, Lag, Effect).
:- unrelated(Cause, Lag, Effect), lineage(Cause, Lag, Effect).
:- short_chains, unrelated(Cause, Lag, Effect), within_reach(Cause, Lag),
   affects(Between, Last, Effect), lineage(Cause, Lag - Last, Between).

% Acyclicity implies these, but without them the solver refutes a cycle once for each way round it.
:- lineage(Cause, 0, Effect), affects(Effect, 0, Cause).
:- lineage(Cause, 0, Effect), lineage(Effect, 0, Cause), Cause < Effect.

% With one value for life at either end, a chain of any length in time will do.
lasting(Cause) :- about(_, Cause, _), one_value(Cause).
lasting(Cause) :- about(Fact, Cause, _), beside(Fact, Other, _), one_value(Other).
ever_affects(Cause, Effect) :- lasting(Cause), affects(Cause, _, Effect).
ever_affects(Cause, Effect) :- ever_affects(Cause, Between), affects(Between, _, Effect).
lifelong_ancestor(Cause, Effect) :- ever_affects(Cause, Effect), one_value((Cause; Effect)).

reached(Fact) :- about(Fact, Cause, _), beside(Fact, Other, _), lifelong_ancestor(Cause, Other).
reached(Fact) :-
    screens(Fact, _, _), about(Fact, Cause, From), beside(Fact, Other, To), lineage(Cause, From - To, Other).
gives_up(Fact, Weight) :- screens(Fact, _, Weight), not reached(Fact).

% Along a path to many instances, "no ancestor" holds of that path alone, and not of the two attributes.
gives_up(Fact, Weight) :- opens(Fact, Id, Weight), direct(Id).
gives_up(Fact, Weight) :- opens(Fact, _, Weight), reached(Fact).
gives_up(Fact, Weight) :- opens(Fact, _, Weight), rules_out(Fact, Cause, Lag, Other), not unrelated(Cause, Lag, Other).
:~ gives_up(Fact, Weight). [Weight, Fact]

% The tolerance is a reward for denying a mark. An optimum that forgoes it proves all that may still be denied.
{ denied(Id, cause) } :-
    drawn(Id), reading(Id, Cause, Lag, Effect, _), unrelated(Cause, Lag, Effect), not lifelong_ancestor(Cause, Effect).
{ denied(Id, suspect) } :- drawn(Id), direct(Id).
:~ not denied(_, _), tolerance(Weight). [Weight, tolerance]
#heuristic denied(Id, Mark). [1, true]
#heuristic unrelated(Cause, Lag, Effect). [1, sign]
