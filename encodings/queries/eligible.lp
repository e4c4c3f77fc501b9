% The variables that a search may offer (docs/queries.md).
%
% Reads    model/variables.lp
%          bounds(Hops, Lag), ineligible(Path, Attribute)
% Derives  eligible(Path, Attribute)

#include "../model/variables.lp".
#defined bounds/2. #defined ineligible/2.

eligible(Path, Attribute) :-
    variable(Path, Attribute), path(Path, _, Item, Lag, Hops), not ineligible(Path, Attribute),
    not unobserved(Item, Attribute), bounds(MostHops, MostLag), Hops <= MostHops, Lag <= MostLag.
