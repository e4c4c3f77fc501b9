% Which attributes affect which, whatever is hidden (docs/marks.md). An answer set says of each adjacency whether
% one end causes the other, and an optimal one gives up the least weight of facts.
%
% Reads    knowledge.lp
%          reading(Id, Cause, Lag, Effect, Path)   an adjacency from one end; a lagged one only from the past
%          one_value(Attribute)           it has one value for life, and so no time
%          screens(Fact, Id, Weight)      the cause of this reading is an ancestor of a variable beside it
%          opens(Fact, Id, Weight)        it is an ancestor of none
%          beside(Fact, Attribute, Lag)
%          single(Fact)                   each of its variables is one value, of one instance
%          short_chains                   follow three steps at most, which keeps a large model tractable
%          tolerance(Weight)
%          claim(Claim)                   cause(Id) or suspect(Id)
%          guarded(Claim)                 chosen freely, and so set by assumptions
% Derives  direct(Id)                     the reading holds, with no observed attribute in between
%          ancestor(Cause, Lag, Effect)
%          denied(Claim)                  a guarded claim that fails

#include "knowledge.lp".
#defined reading/5. #defined one_value/1. #defined screens/3. #defined opens/3. #defined beside/3.
#defined single/1. #defined tolerance/1. #defined claim/1. #defined short_chains/0.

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
about(Fact, Cause, Lag) :- opens(Fact, Id, _), reading(Id, Cause, Lag, _, _), single(Fact).
within_reach(Cause, 0..Lag) :- about(_, Cause, Lag).
counts_as(1) :- short_chains.
counts_as(0) :- not short_chains.
lineage(Cause, Lag, Effect, 1) :- affects(Cause, Lag, Effect).
lineage(Cause, Lag + Further, Effect, Steps + Step) :-
    lineage(Cause, Lag, Between, Steps), Steps < 3, counts_as(Step),
    affects(Between, Further, Effect), within_reach(Cause, Lag + Further).
ancestor(Cause, Lag, Effect) :- lineage(Cause, Lag, Effect, _).

% Acyclicity implies these, but without them the solver refutes a cycle once for each way round it.
:- ancestor(Cause, 0, Effect), affects(Effect, 0, Cause).
:- ancestor(Cause, 0, Effect), ancestor(Effect, 0, Cause).

% With one value for life at either end, a chain of any length in time will do.
lasting(Cause) :- about(_, Cause, _), one_value(Cause).
lasting(Cause) :- about(Fact, Cause, _), beside(Fact, Other, _), one_value(Other).
ever_affects(Cause, Effect) :- lasting(Cause), affects(Cause, _, Effect).
ever_affects(Cause, Effect) :- ever_affects(Cause, Between), affects(Between, _, Effect).
lifelong_ancestor(Cause, Effect) :- ever_affects(Cause, Effect), one_value((Cause; Effect)).

reached(Fact, Steps) :-
    about(Fact, Cause, From), beside(Fact, Other, To), lineage(Cause, From - To, Other, Steps).
reached(Fact, 1) :- about(Fact, Cause, _), beside(Fact, Other, _), lifelong_ancestor(Cause, Other).

% One step is kept in hand, for that from a given variable to the effect.
gives_up(Fact, Weight) :- screens(Fact, _, Weight), not reached(Fact, 1), not reached(Fact, 2).

% Along a path to many instances, "no ancestor" holds of that path alone, and not of the two attributes.
gives_up(Fact, Weight) :- opens(Fact, Id, Weight), direct(Id).
gives_up(Fact, Weight) :- opens(Fact, _, Weight), reached(Fact, _).
:~ gives_up(Fact, Weight). [Weight, Fact]

stands(cause(Id)) :- reading(Id, Cause, Lag, Effect, _), ancestor(Cause, Lag, Effect).
stands(cause(Id)) :- reading(Id, Cause, _, Effect, _), lifelong_ancestor(Cause, Effect).
stands(suspect(Id)) :- claim(suspect(Id)), not direct(Id).

% The tolerance is a reward for denying a guarded claim. An optimum that forgoes it proves them all.
{ guarded(Claim) } :- claim(Claim).
denied(Claim) :- guarded(Claim), not stands(Claim).
:~ not denied(_), tolerance(Weight). [Weight, tolerance]
#heuristic denied(Claim) : claim(Claim). [1, true]
