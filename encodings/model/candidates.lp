% The dependencies that a model may hold (Definitions 2 and 3).
%
% Reads    paths.lp, lifelong.lp
% Derives  potential_cause(Path, Cause)
%          ruled_out(Path, Cause, Effect, Reason)
%
% Path.Cause -> [Base].Effect is a candidate if it has a potential cause and is not ruled out.
% That product is left implicit: it is quadratic in the number of attributes.

#include "lifelong.lp".
#defined renames/2. #defined ruled_out/4.

potential_cause(Path, Cause) :- path(Path, _, Item, _, _), attribute(Item, Cause), not renames(Path, Cause).

ruled_out(Path, Cause, Cause, own_cause) :- path(Path, Item, Item, 0, _), attribute(Item, Cause).
