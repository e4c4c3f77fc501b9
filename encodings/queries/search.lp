% What a question with an unknown part may fill it with.
%
% Reads    query.lp, model/variables.lp
%          bounds(Hops, Lag), excluded(Path, Attribute)
% Derives  eligible(Path, Attribute), prepared

#include "query.lp".
#include "../model/variables.lp".
#defined bounds/2. #defined excluded/2.

prepared.

eligible(Path, Attribute) :-
    variable(Path, Attribute), path(Path, _, _, Lag, Hops), not excluded(Path, Attribute),
    bounds(MostHops, MostLag), Hops <= MostHops, Lag <= MostLag.

:- not independent.
