% The extend of Definition 4 where no paths are explored: each path that it asks about is named, however long.
%
% Reads    extend.lp
% Adds to  named_path/1

#include "extend.lp".

named_path(Path) :- extendable(Path, _).
named_path(step(Result, Item, Via)) :- joining(_, Onward, Result, Done), prefix(step(Done, Item, Via), Onward).
named_path(Result) :- fused(_, _, Result, _).
