% d-separation as reachability (Bayes-ball), on the lifted graph of whichever file includes this one.
% A node is a place and an attribute. Each atom names its query, so one answer set may hold several.
%
% Reads    source(Query, Path, Attribute), given(Query, Path, Attribute)   Y and Z, as facts or choices
%          edge(Place, Attribute, Direction, Next, Neighbour)   up to a parent, or down to a child
%          prepared     Y or Z is chosen, so the graph derives all its edges in advance, as facts
% Derives  follow(Place, Attribute, Direction)           otherwise it needs only these edges
%          blocked(Query, Place, Attribute)              the node is surely in Z
%          arrives(Query, Place, Attribute, Direction)   up from a child, or down from a parent
%          leaves(Query, Place, Attribute, Direction)    up to the parents, or down to the children
%
% The ball leaves downwards from just those nodes that it reaches outside Z. From that, and from how
% its paths overlap, the graph derives connected(Query, Path, Attribute).

#defined source/3. #defined given/3. #defined edge/5. #defined prepared/0.

blocked(Query, Path, Attribute) :- given(Query, Path, Attribute).

arrives(Query, Path, Attribute, up) :- source(Query, Path, Attribute).
arrives(Query, Next, Neighbour, Direction) :-
    leaves(Query, Place, Attribute, Direction), edge(Place, Attribute, Direction, Next, Neighbour).

% Chains and forks are open outside Z, and colliders inside it.
leaves(Query, Place, Attribute, (up; down)) :-
    arrives(Query, Place, Attribute, up), not blocked(Query, Place, Attribute).
leaves(Query, Place, Attribute, down) :-
    arrives(Query, Place, Attribute, down), not blocked(Query, Place, Attribute).
leaves(Query, Path, Attribute, up) :- arrives(Query, Path, Attribute, down), given(Query, Path, Attribute).

follow(Place, Attribute, Direction) :- not prepared, leaves(_, Place, Attribute, Direction).
