% Sound d-separation (Definition 6): a variable that is not connected here is separated from Y in the
% ground graph of every skeleton, over any length of history. docs/soundness.md gives the argument.
%
% Reads    bayes_ball.lp, selection.lp, feedback.lp, and containment.lp and disjointness.lp if they are loaded.
%          Y and Z lie on tracked paths, and their base item has an explore/3 fact.
% Derives  connected(Query, Path, Attribute)   the variable is not proved independent of Y given Z
%          overlap(Node, Attribute, Path)     it may share a ground node with this variable
%          visited(Node, Attribute)           overlap/3 is derived for it
% Adds to  blocked/3, follow/3, leaves/4

#include "bayes_ball.lp".
#include "selection.lp".
#include "feedback.lp".
#defined within/2. #defined unlike/2.

visited(Node, Attribute) :- not prepared, arrives(_, Node, Attribute, _).
visited(Node, Attribute) :- prepared, abstract_node(Node, Item, _), attribute(Item, Attribute).
follow(Node, Attribute, (up; down)) :- prepared, visited(Node, Attribute).

% A node is surely in Z if a wider path is, or if it is lifelong and in Z at a neighbouring time.
blocked(Query, Path, Attribute) :- given(Query, Wider, Attribute), within(Path, Wider).
blocked(Query, Path, Attribute) :- intervened(Query, Wider, Attribute), within(Path, Wider).
blocked(Query, step(Path, Item, Via), Attribute) :-
    blocked(Query, Path, Attribute), lifelong(Item, Attribute),
    route(step(Path, Item, Via), _, Item, Item, Via, _, _).

% The base instance and its members exist now, so what is given of them for life is given at every time.
blocked(Query, Node, Attribute) :-
    blocked(Query, Path, Attribute), lifelong(Item, Attribute), holds(Type, 0, Path), tracked(Path, Item, 0),
    node_type(Node, Type).

% No ball starts from an empty path.
blocked(Query, Path, Attribute) :- source(Query, Path, Attribute), empty(Path).

% Nodes may coincide unless their abstract nodes are proved apart. A lifelong attribute's may do so across times.
overlap(Node, Attribute, Path) :-
    visited(Node, Attribute), abstract_node(Node, Item, Lag), tracked(Path, Item, Lag),
    not disjoint(Node, Path), not empty(Path).
overlap(Node, Attribute, Path) :-
    lifelong(Item, Attribute), visited(Node, Attribute), abstract_node(Node, Item, _), tracked(Path, Item, _),
    not disjoint(Node, Path), not unlike(Node, Path), not empty(Path).

% Only a node that is surely in Z stops the ball, but any that may be in Z opens a collider.
leaves(Query, Path, Attribute, up) :-
    arrives(Query, Node, Attribute, down), overlap(Node, Attribute, Path), given(Query, Path, Attribute).

connected(Query, Path, Attribute) :-
    leaves(Query, Node, Attribute, down), overlap(Node, Attribute, Path),
    not blocked(Query, Path, Attribute).
