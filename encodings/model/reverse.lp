% The reverse of a stated path, by which a dependency (Definition 2) is read from its cause's end.
% A lagged path has none, as it would lead into the future.
%
% Reads    prefixes.lp
% Derives  reverse(Path, Way, Prefix)   Way leads from the end of Path back to its Prefix;
%                                       it is the whole reverse if Prefix is the base

#include "prefixes.lp".

reverse(Path, base(Item), Path) :- stated_path(Path), ends(Path, Item, 0).
reverse(Path, step(Way, From, Back), Prefix) :-
    reverse(Path, Way, step(Prefix, Item, Via)), undoes(step(Prefix, Item, Via), From, Back).
