% A cheapest set of attributes to randomise, one at a time, that is sure to direct every open edge
% (docs/queries.md). Randomising an attribute directs its edges.
%
% Any two members are joined by a chain of members that each reverse one edge on which the two differ (Chickering's
% transformation). So each open edge is all that tells some two members apart, and needs an experiment at one end.
%
% Reads    undirected(One, Other)   the members differ on this edge
%          price(Attribute, Cost)
% Derives  randomised(Attribute)

#defined undirected/2. #defined price/2.

{ randomised(Attribute) } :- price(Attribute, _).
:- undirected(One, Other), not randomised(One), not randomised(Other).

#minimize { Cost@2, Attribute : randomised(Attribute), price(Attribute, Cost);
            1@1, Attribute : randomised(Attribute) }.
