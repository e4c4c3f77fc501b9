% Entry: the paths of an exported schema, and the causes that a model may hold (Definitions 1 to 3).
%
% Reads    bounds.lp, candidates.lp
% Derives  nothing of its own

#include "bounds.lp".
#include "candidates.lp".

#show path/5.
#show potential_cause/2.
#show ruled_out/4.
