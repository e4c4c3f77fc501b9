% Each answer set is a Z that separates X from Y. Run it with walk.lp or tagg_walk.lp.
%
% Reads    question.lp, where asked(given, Path, Attribute) are the variables required in Z
%          variables.lp
%          within_reach(Hops, Lag)      the bounds of the other variables that Z may use
%          excluded(Path, Attribute)
%          smallest                     minimise the size of Z
% Derives  added(Path, Attribute)       the rest of Z
%
% For the inclusion-minimal sets, run with --heuristic=Domain --enum-mode=domRec.

#include "question.lp".
#include "variables.lp".
#defined within_reach/2. #defined excluded/2. #defined smallest/0.

prepared.

near(Path) :- within_reach(Hops, Lag), path(Path, _, _, Ends, Length), Length <= Hops, Ends <= Lag.
taken(Path, Attribute) :- asked((x; y), Path, Attribute).
taken(Path, Attribute) :- excluded(Path, Attribute).

{ added(Path, Attribute) } :- variable(Path, Attribute), near(Path), not taken(Path, Attribute).
asked(given, Path, Attribute) :- added(Path, Attribute).

:- not independent.

#heuristic added(Path, Attribute). [1, false]

% Of two sets of one size, the one with shorter paths is the easier to measure.
#minimize {
    1@2, Path, Attribute : smallest, added(Path, Attribute);
    Hops@1, Path, Attribute : smallest, added(Path, Attribute), path(Path, _, _, _, Hops)
}.
