% The temporal abstract ground graph (Definition 4): V = RV + IV, and E = RVE + IVE.
% Here are RV and RVE, and intersections.lp adds the rest. separation.lp lists none of them.
%
% Reads    model/variables.lp, edges.lp
% Derives  rv(Variable)                     1a: a relational variable is a pair (Path, Attribute)
%          rve(Cause, Effect, Dependency)   2a: an edge between two; Dependency is (Onward, Cause, Effect)
% Adds to  prepared/0

#include "../model/variables.lp".
#include "edges.lp".

prepared.

rv((Path, Attribute)) :- variable(Path, Attribute).
rve((Above, Cause), (Below, Effect), (Onward, Cause, Effect)) :-
    extended_edge(Above, Cause, Below, Effect, Onward).
