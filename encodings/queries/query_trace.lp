% The moves along which the ball of one question reaches X (docs/queries.md).
%
% Reads    query.lp, trace.lp
% Adds to  follows/2, traced/1

#include "query.lp".
#include "trace.lp".

traced(y).
follows(at(Node, Attribute, In), at(Path, Attribute, same); at(Path, Attribute, same), goal) :-
    open(Node, Attribute, In), overlap(Node, Attribute, Path),
    asked(x, Path, Attribute), not blocked(y, Path, Attribute).
