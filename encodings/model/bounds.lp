% The perspective and the hop threshold (Definition 4) as constants, for the entry files under plain clingo.
% Set them as in `-c 'perspective="Student"' -c max_hops=6`. The first item by name is the default perspective.
%
% Reads    paths.lp
% Adds to  explore/3

#include "paths.lp".
#const perspective = first.
#const max_hops = 4.
#const max_lag = 1.

explore(perspective, max_hops, max_lag) :- item(perspective).
explore(Base, max_hops, max_lag) :- perspective = first, item(Base), Base <= Other : item(Other).
