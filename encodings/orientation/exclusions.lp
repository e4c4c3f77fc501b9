% What knowledge bars between any two attributes (docs/learning.md).
%
% Reads    knowledge.lp, attribute/2 of model/schema.lp
%          lag(Lag)   the deepest lag of a candidate
% Adds to  considered/3

#include "knowledge.lp".
#defined attribute/2. #defined lag/1.

considered((Item, Name), Effect, 0..Lag) :- attribute(Item, Name), no_causes(Effect), lag(Lag).
considered((Item, Name), Effect, 0..Lag) :- attribute(Item, Name), exogenous(Effect), lag(Lag).
considered(Cause, Effect, 0) :- tier(Cause, _), tier(Effect, _).
