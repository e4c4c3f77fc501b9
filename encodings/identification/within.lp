% Comparison within instances (docs/queries.md): sequential.lp, where a hidden trait may be held fixed as well.
% Its value is the same in every row of the base instance, so comparing those rows holds it without measuring it.
%
% Reads    sequential.lp
% Adds to  eligible/2, justified/1

#include "sequential.lp".

own_for_life(base(Base), Base) :- explore(Base, _, _).
own_for_life(step(base(Base), Entity, Role), Entity) :- known(member(Entity, Base, Role), Entity).
eligible(Path, Attribute) :-
    own_for_life(Path, Item), tracked(Path, Item, 0), fixed(Item, Attribute), hidden(Item, Attribute).

% A value for life cannot be compared with another of the same instance.
never_varies :- stage(_, Path, Attribute), tracked(Path, Item, _), lifelong(Item, Attribute).
never_varies :- asked(y, Path, Attribute), tracked(Path, Item, _), lifelong(Item, Attribute).
justified(within) :- justified(sequential), not never_varies.
