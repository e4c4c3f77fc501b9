% What a question with an unknown part may fill it with.
%
% Reads    question.lp, variables.lp
%          bounds(Hops, Lag), excluded(Path, Attribute)
% Derives  eligible(Path, Attribute), prepared

#include "question.lp".
#include "variables.lp".
#defined bounds/2. #defined excluded/2.

prepared.

eligible(Path, Attribute) :-
    variable(Path, Attribute), path(Path, _, _, Lag, Hops), not excluded(Path, Attribute),
    bounds(MostHops, MostLag), Hops <= MostHops, Lag <= MostLag.

:- not independent.
