% Entry: the temporal abstract ground graph of an exported model (Definition 4).
%
% Reads    model/bounds.lp, intersections.lp
% Adds to  waypoint/1

#include "../model/bounds.lp".
#include "intersections.lp".

waypoint(1..max_lag).

#show rv/1.
#show iv/1.
#show rve/3.
#show ive/3.
