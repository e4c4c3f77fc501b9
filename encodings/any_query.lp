% Every query at once: ground this with walk.lp or tagg_walk.lp, then pick Y and Z by assumptions.
%
% Reads    variables.lp
% Derives  source(any, Path, Attribute), given(any, Path, Attribute), prepared

#include "variables.lp".

prepared.

{ source(any, Path, Attribute); given(any, Path, Attribute) } :- variable(Path, Attribute).
