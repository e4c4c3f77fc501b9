% All the X of independent_of.lp in one answer set (docs/queries.md), where a ball from X would prove no more than
% the one from Y. That single ball grounds only the edges that it follows.
%
% Reads    query.lp, eligible.lp
% Adds to  found/2

#include "query.lp".
#include "eligible.lp".

found(Path, Attribute) :- eligible(Path, Attribute), not connected(y, Path, Attribute).
