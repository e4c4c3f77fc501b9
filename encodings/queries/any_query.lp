% Every query of Definition 6 at once: ground this with separation/sound.lp or tagg/separation.lp, then pick Y
% and Z by assumptions. The query is called `any`.
%
% Reads    model/variables.lp
% Adds to  given/3, prepared/0, source/3

#include "../model/variables.lp".

prepared.

{ source(any, Path, Attribute); given(any, Path, Attribute) } :- variable(Path, Attribute).
