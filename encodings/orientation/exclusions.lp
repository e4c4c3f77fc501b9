% What knowledge bars between any two attributes, so that those candidates need no test.
%
% Reads    knowledge.lp, attribute(Item, Name)
%          lag(Lag)   the deepest lag of a candidate
% Derives  excluded/5 of knowledge.lp, for every pair of attributes

#include "knowledge.lp".
#defined attribute/2. #defined lag/1.

considered((Item, Name), Effect, 0..Lag) :- attribute(Item, Name), no_causes(Effect), lag(Lag).
considered(Cause, Effect, 0) :- tier(Cause, _), tier(Effect, _).
