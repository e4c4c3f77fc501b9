% The earlier levels of a path, whose instances its terminal set leaves out (section 2).
% These paths are found by rules that themselves read prefix/2. One predicate for both would put those
% rules' negations inside a recursion, and the grounder would no longer settle them.
%
% Reads    levels_wanted(Path)     of a path, and of each of its prefixes
% Derives  before(Earlier, Path)   Earlier is a proper prefix

#defined levels_wanted/1.

before(Path, step(Path, Item, Via)) :- levels_wanted(step(Path, Item, Via)).
before(Earlier, step(Path, Item, Via)) :- before(Earlier, Path), levels_wanted(step(Path, Item, Via)).
