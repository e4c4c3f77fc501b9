% Each answer set is a Z that separates X from Y (Definition 6). Run it with query.lp, and with
% separation/sound.lp or tagg/separation.lp. With adjustment.lp instead, each is an adjustment set.
%
% Reads    eligible.lp, and independent/0 of query.lp, whose given part holds the variables required in Z
%          smallest                  minimise the size of Z
% Derives  found(Path, Attribute)    the chosen part of Z or, in another search, the chosen X
% Adds to  asked/3, prepared/0
%
% For just the inclusion-minimal sets, run with --heuristic=Domain --enum-mode=domRec.

#include "eligible.lp".
#defined independent/0. #defined smallest/0.

prepared.

{ found(Path, Attribute) } :- eligible(Path, Attribute).
asked(given, Path, Attribute) :- found(Path, Attribute).
:- not independent.

#heuristic found(Path, Attribute). [1, false]

% Of two sets of one size, the one with shorter paths is the easier to measure.
#minimize {
    1@2, Path, Attribute : smallest, found(Path, Attribute);
    Hops@1, Path, Attribute : smallest, found(Path, Attribute), path(Path, _, _, _, Hops)
}.
