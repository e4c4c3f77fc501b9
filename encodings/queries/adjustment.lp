% The back-door criterion for one question (docs/queries.md). It takes the place of query.lp: x is the treatment,
% and `independent` says that the given part is a valid set.
%
% Reads    back_doors.lp, descendants.lp, asked/3 of query.lp
% Derives  spoiled(Path, Attribute)   it is given, though the treatment may affect or overlap it
%          biased(Node, Attribute)    it is selected, and the treatment affects its attribute
% Adds to  holds_fixed/3, independent/0, leaks/1, origin/3, treats/3, watches/3

#include "back_doors.lp".
#include "descendants.lp".
#defined asked/3.

origin(asked, Path, Attribute) :- asked(x, Path, Attribute).
treats(asked, Path, Attribute) :- asked(x, Path, Attribute).
watches(asked, Path, Attribute) :- asked(y, Path, Attribute).
holds_fixed(asked, Path, Attribute) :- asked(given, Path, Attribute).

spoiled(Path, Attribute) :- asked(given, Path, Attribute), affected(asked, Path, Attribute).
independent :- closed(asked), not spoiled(_, _).

downstream(Item, Attribute) :- selected(_, _), asked(x, Path, Attribute), tracked(Path, Item, _).
downstream(Base, Effect) :-
    downstream(Item, Cause), dependency(Path, Cause, Effect), ends(Path, Item, _), prefix(base(Base), Path).
biased(Node, Attribute) :- downstream(Item, Attribute), selected(Item, Attribute), selected_node(Node, Attribute).

% Choosing rows on an effect of the treatment is harmless only if Y says nothing more about that effect.
% The ball from Y shows this, by reaching none of its nodes. The ball from the treatment cannot.
leaks(ball(asked, y)) :- biased(Node, Attribute), arrives(ball(asked, y), Node, Attribute, _).
leaks(ball(asked, x)) :- biased(_, _).
