% Entry: the variables that justify one method for an effect in an exported model (docs/queries.md).
% Choose it as in `-c method=front_door`; the others are sequential and instrument. There is no answer set if it fails.
%
% Reads    model/bounds.lp, search.lp and the methods
%          stage/3 of treatments.lp, and asked/3 of queries/query.lp for Y, as facts
% Adds to  aligned/0, both_ways/0, bounds/2, feedback/0, ineligible/2, wanted/1

#include "../model/bounds.lp".
#include "../separation/containment.lp".
#include "../separation/disjointness.lp".
#include "search.lp".
#include "sequential.lp".
#include "front_door.lp".
#include "instrument.lp".
#const method = sequential.

aligned.
both_ways.
feedback.
bounds(max_hops, max_lag).
wanted(method) :- stage(_, _, _).
ineligible(Path, Attribute) :- stage(_, Path, Attribute).
ineligible(Path, Attribute) :- asked(y, Path, Attribute).
:- picked(instrument(_), _, _), not wanted(instrument).

#show picked/3.
