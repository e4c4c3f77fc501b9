% d-separation as reachability (section 6), by Bayes-ball, on the lifted graph of whichever file includes this
% one. The ball stands on an attribute of an abstract node. Each atom names its query, so one answer set may
% hold several.
%
% Reads    source(Query, Path, Attribute), given(Query, Path, Attribute)   Y and Z, as facts or choices
%          intervened(Query, Path, Attribute)   it is set, and so given and without parents
%          lifted_edge(Node, Attribute, Direction, Next, Neighbour)   up to a parent, or down to a child
%          selected_node(Node, Attribute)   in Z for every query
%          severed(Query, Node, Attribute, Direction, Next, Neighbour)   an edge that this query lacks
%          prepared     Y or Z is chosen, so the graph derives all its edges in advance, as facts
% Derives  follow(Node, Attribute, Direction)           otherwise it needs only these edges
%          rolling(Query)                               it has a ball
%          blocked(Query, Node, Attribute)              its ground nodes are surely in Z
%          arrives(Query, Node, Attribute, Direction)   up from a child, or down from a parent
%          leaves(Query, Node, Attribute, Direction)    up to the parents, or down to the children
%
% The ball leaves downwards from just those nodes that it reaches outside Z. From that, and from how
% its paths overlap, the graph derives connected(Query, Path, Attribute).

#defined source/3. #defined given/3. #defined lifted_edge/5. #defined prepared/0.
#defined selected_node/2. #defined severed/6. #defined intervened/3.

blocked(Query, Path, Attribute) :- given(Query, Path, Attribute).
blocked(Query, Node, Attribute) :- rolling(Query), selected_node(Node, Attribute).
rolling(Query) :- source(Query, _, _).

% A node without parents is no collider, so it stops the ball from either side.
blocked(Query, Path, Attribute) :- intervened(Query, Path, Attribute).

arrives(Query, Path, Attribute, up) :- source(Query, Path, Attribute).
arrives(Query, Next, Neighbour, Direction) :-
    leaves(Query, Node, Attribute, Direction), lifted_edge(Node, Attribute, Direction, Next, Neighbour),
    not severed(Query, Node, Attribute, Direction, Next, Neighbour).

% Chains and forks are open outside Z, and colliders inside it.
leaves(Query, Node, Attribute, (up; down)) :-
    arrives(Query, Node, Attribute, up), not blocked(Query, Node, Attribute).
leaves(Query, Node, Attribute, down) :-
    arrives(Query, Node, Attribute, down), not blocked(Query, Node, Attribute).
leaves(Query, Path, Attribute, up) :- arrives(Query, Path, Attribute, down), given(Query, Path, Attribute).
leaves(Query, Node, Attribute, up) :- arrives(Query, Node, Attribute, down), selected_node(Node, Attribute).

follow(Node, Attribute, Direction) :- not prepared, leaves(_, Node, Attribute, Direction).
