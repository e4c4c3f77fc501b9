% Entry: for each attribute of the perspective, the variables not proved independent of it (Definition 6).
% Its name names the query, so a fact given(Name, Path, Attribute) conditions on a variable.
%
% Reads    model/bounds.lp, sound.lp, containment.lp, disjointness.lp
% Adds to  aligned/0, feedback/0, source/3

#include "../model/bounds.lp".
#include "sound.lp".
#include "containment.lp".
#include "disjointness.lp".

aligned.
feedback.
source(Name, base(Base), Name) :- explore(Base, _, _), attribute(Base, Name).

#show connected/3.
