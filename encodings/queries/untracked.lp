% X and Z on paths of any length, for separable.lp on the sound walk. Of a path that is not tracked, only
% the item and lag at its end are used, so untracked(Item, Lag) stands for all such paths.
%
% Reads    separation/sound.lp, separable.lp
% Derives  given(any, untracked(Item, Lag), Attribute), separated(untracked(Item, Lag), Attribute)

#include "../separation/sound.lp".
#include "separable.lp".

untracked_variable(untracked(Item, Lag), Attribute) :- attribute(Item, Attribute), window(Window), Lag = 0..Window.

% A fixed attribute is one node at all times.
may_share(Place, Attribute, untracked(Item, Lag)) :-
    untracked_variable(untracked(Item, Lag), Attribute), place(Place, Item, Lag).
may_share(Place, Attribute, untracked(Item, Lag)) :-
    untracked_variable(untracked(Item, Lag), Attribute), fixed(Item, Attribute), place(Place, Item, _).

% No node is surely in such a variable, so in Z it opens colliders and blocks nothing.
{ given(any, Path, Attribute) } :- untracked_variable(Path, Attribute).
leaves(any, Place, Attribute, up) :-
    arrives(any, Place, Attribute, down), may_share(Place, Attribute, Path), given(any, Path, Attribute).

% X is not Y itself, for no other path holds the base instance at the base's time.
may_reach(Path, Attribute) :-
    leaves(any, Place, Attribute, down), may_share(Place, Attribute, Path), not source(any, Place, Attribute).
may_reach(untracked(Item, 1..Window), Attribute) :-
    source(any, base(Item), Attribute), fixed(Item, Attribute), window(Window).
{ separated(Path, Attribute) } :- untracked_variable(Path, Attribute), not may_reach(Path, Attribute).
