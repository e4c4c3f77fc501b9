% Which variables may hold a node of some others, or a descendant of one (docs/soundness.md). It falls along the
% edges of the sound walk, which cover those of every ground graph.
%
% Reads    separation/sound.lp
%          origin(Group, Path, Attribute)
% Derives  falls_on(Group, Node, Attribute)
%          affected(Group, Path, Attribute)
% Adds to  follow/3, lifted_edge/5, visited/2

#include "../separation/sound.lp".
#defined origin/3.

falls_on(Group, Path, Attribute) :- origin(Group, Path, Attribute), not empty(Path).
falls_on(Group, Below, Effect) :- falls_on(Group, Node, Cause), lifted_edge(Node, Cause, down, Below, Effect).
affected(Group, Path, Attribute) :- falls_on(Group, Node, Attribute), overlap(Node, Attribute, Path).

follow(Node, Attribute, down) :- not prepared, falls_on(_, Node, Attribute).
visited(Node, Attribute) :- not prepared, falls_on(_, Node, Attribute).

% A selected node of the distant past stops every ball, but has descendants all the same.
lifted_edge(outside(Above, earlier), Cause, down, Node, Effect) :-
    selected(Item, Cause), instance_type(Above, Item), varies(down, Above, Cause, Lag, Below, Effect),
    holds(Below, Now, Node), window(Window), Now <= Window < Now + Lag.
