% Each answer set is an X that is independent of Y given Z. Run it with separation/sound.lp or tagg/separation.lp.
%
% Reads    search.lp
% Derives  found(Path, Attribute)    that variable; with --heuristic=Domain the shortest paths come first

#include "search.lp".

{ found(Path, Attribute) : eligible(Path, Attribute) } = 1.
asked(x, Path, Attribute) :- found(Path, Attribute).

#heuristic found(Path, Attribute) : path(Path, _, _, _, Hops). [1000 - Hops, true]
