% Every query at once: ground this with separation/sound.lp or tagg/separation.lp, then pick Y and Z by assumptions.
%
% Reads    model/variables.lp
% Derives  source(any, Path, Attribute), given(any, Path, Attribute), prepared

#include "../model/variables.lp".

prepared.

{ source(any, Path, Attribute); given(any, Path, Attribute) } :- variable(Path, Attribute).
