% Each answer set is an X that is independent of Y given Z (Definition 6). Run it with separation/sound.lp or
% tagg/separation.lp. With --heuristic=Domain the shortest paths come first.
%
% Reads    query.lp, eligible.lp
% Adds to  asked/3, found/2, prepared/0

#include "query.lp".
#include "eligible.lp".

prepared.

{ found(Path, Attribute) : eligible(Path, Attribute) } = 1.
asked(x, Path, Attribute) :- found(Path, Attribute).
:- not independent.

#heuristic found(Path, Attribute) : path(Path, _, _, _, Hops). [1000 - Hops, true]
