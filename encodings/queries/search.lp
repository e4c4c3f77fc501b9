% What a question with an unknown part may fill it with (docs/queries.md).
%
% Reads    independent/0 of query.lp, model/variables.lp
%          bounds(Hops, Lag), ineligible(Path, Attribute)
%          found(Path, Attribute)   the chosen X, or the chosen part of Z
% Derives  eligible(Path, Attribute)

#include "../model/variables.lp".
#defined independent/0. #defined bounds/2. #defined ineligible/2.

eligible(Path, Attribute) :-
    variable(Path, Attribute), path(Path, _, Item, Lag, Hops), not ineligible(Path, Attribute),
    not unobserved(Item, Attribute), bounds(MostHops, MostLag), Hops <= MostHops, Lag <= MostLag.

:- not independent.
