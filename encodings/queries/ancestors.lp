% Which variables may hold an ancestor of which, across items and times (docs/vocabulary.md). It climbs the
% edges of the sound walk, which cover those of every ground graph, so where it says no there is none.
%
% Reads    vocabulary.lp
% Derives  ancestor_of(Above, Below)

#include "vocabulary.lp".

climbed(Below, Node, Cause) :- spelled(Below, Path, Effect), lifted_edge(Path, Effect, up, Node, Cause).
climbed(Below, Next, Cause) :- climbed(Below, Node, Effect), lifted_edge(Node, Effect, up, Next, Cause).

ancestor_of(Above, Below) :-
    climbed(Below, Node, Attribute), overlap(Node, Attribute, Path), spelled(Above, Path, Attribute).
