% Entry: whether the sound walk proves one query on an exported model (Definition 6).
%
% Reads    model/bounds.lp, model/variables.lp, query.lp, and separation/ for the walk
%          asked/3 of query.lp, as facts
% Derives  out_of_bounds(Path, Attribute)   asked, yet no variable of the perspective; nothing is proved then
% Adds to  aligned/0, both_ways/0, feedback/0

#include "../model/bounds.lp".
#include "../model/variables.lp".
#include "../separation/sound.lp".
#include "../separation/containment.lp".
#include "../separation/disjointness.lp".
#include "query.lp".

aligned.
both_ways.
feedback.

in_bounds(Path, Attribute) :- variable(Path, Attribute), path(Path, Base, _, _, _), explore(Base, _, _).
out_of_bounds(Path, Attribute) :- asked(_, Path, Attribute), not in_bounds(Path, Attribute).

#show out_of_bounds/2.
#show independent : independent, asked(x, _, _), asked(y, _, _), not out_of_bounds(_, _).
