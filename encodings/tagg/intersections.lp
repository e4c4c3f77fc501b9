% The pairs of paths whose variables have an intersection in the published graph. Only the graph that
% users see lists them; separation.lp does without.
%
% Reads    model/paths.lp
% Derives  intersect(Path, Other)   each pair once

#include "../model/paths.lp".

prefix(Path, Path) :- path(Path, _, _, _, _).
prefix(Prefix, Path) :- prefix(step(Prefix, _, _), Path).

intersect(Path, Other) :-
    path(Path, Base, Item, Lag, _), path(Other, Base, Item, Lag, _), attribute(Item, _),
    Path < Other, not prefix(Path, Other), not prefix(Other, Path).
