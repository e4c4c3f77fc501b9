% Every way to direct the same-time adjacencies without a cycle, one an answer set (docs/verification.md).
% A user's constraints are read beside this file.
%
% Reads    knowledge.lp
%          bridge(From, To)   an edge that lies on no cycle. Stating it only saves the solver the check.
% Derives  arrow(From, To)   attribute From is a direct cause of attribute To

#include "knowledge.lp".
#defined bridge/2.

{ arrow(One, Other); arrow(Other, One) } = 1 :- edge(One, Other), One < Other.
arrow(past(Cause), Effect) :- imposed(past(Cause), Effect, _, _).

#edge (From, To) : arrow(From, To), edge(From, To), not bridge(From, To), not bridge(To, From).

:- imposed(From, To, _, _), not arrow(From, To).
