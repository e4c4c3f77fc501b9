% The variables (section 3) on the valid paths in play.
%
% Reads    paths.lp
% Derives  variable(Path, Attribute)

#include "paths.lp".

variable(Path, Attribute) :- path(Path, _, Item, _, _), attribute(Item, Attribute).
