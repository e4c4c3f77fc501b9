% What selection adds to the back-door criterion (docs/adjustment.md). The query's x is a lever that causes
% the treatment alone, and its given part holds the treatment and the set.
%
% Reads    query.lp, separation/sound.lp
% Adds to  hits/1

#include "query.lp".
#include "../separation/sound.lp".

affected(Item, Lever) :- asked(x, Path, Lever), tracked(Path, Item, _).
affected(Base, Effect) :-
    affected(Item, Cause), dependency(Path, Cause, Effect), ends(Path, Item, _), prefix(base(Base), Path).

% Choosing rows on an effect of the treatment is harmless only if Y says nothing more about that effect.
% The ball from Y shows this, by reaching none of its nodes. The ball from the lever cannot.
hits(y) :- affected(Item, Attribute), selected(Item, Attribute), selected_node(Node, Attribute),
    arrives(y, Node, Attribute, _).
hits(x) :- affected(Item, Attribute), selected(Item, Attribute).
