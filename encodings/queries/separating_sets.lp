% Each answer set is a Z that separates X from Y (Definition 6). Run it with query.lp, and with
% separation/sound.lp or tagg/separation.lp. With adjustment.lp instead, each is an adjustment set.
%
% Reads    search.lp, where asked(given, Path, Attribute) are the variables required in Z
%          smallest                  minimise the size of Z
% Adds to  asked/3, found/2, prepared/0
%
% For just the inclusion-minimal sets, run with --heuristic=Domain --enum-mode=domRec.

#include "search.lp".
#defined smallest/0.

prepared.

{ found(Path, Attribute) } :- eligible(Path, Attribute).
asked(given, Path, Attribute) :- found(Path, Attribute).

#heuristic found(Path, Attribute). [1, false]

% Of two sets of one size, the one with shorter paths is the easier to measure.
#minimize {
    1@2, Path, Attribute : smallest, found(Path, Attribute);
    Hops@1, Path, Attribute : smallest, found(Path, Attribute), path(Path, _, _, _, Hops)
}.
