% Relational schemas (section 2 of the paper), and the moves that a path can make on them.
% All names are strings.
%
% Reads    entity(Item), relationship(Item)
%          participant(Relationship, Role, Entity, Cardinality)   Cardinality is one or many
%          attribute(Item, Attribute)
%          fixed(Item, Attribute)     one value for life
%          timeless(Item)             the same instances at every time
%          keyed(Relationship)        its links are known by a key, not by their participants
% Derives  item(Item)
%          move(From, To, Via)        Via is a role, earlier or later
%          opposite(Via, Back)        the way back along a move
%          shift(Via, Change)         what a move adds to the lag
%          single(From, To, Via)      the move reaches at most one instance

#defined entity/1. #defined relationship/1. #defined participant/4.
#defined attribute/2. #defined fixed/2. #defined timeless/1. #defined keyed/1.

item(Item) :- entity(Item).
item(Item) :- relationship(Item).

move(Entity, Relationship, Role) :- participant(Relationship, Role, Entity, _).
move(Relationship, Entity, Role) :- participant(Relationship, Role, Entity, _).
move(Item, Item, (earlier; later)) :- item(Item).

opposite(Role, Role) :- participant(_, Role, _, _).
opposite(earlier, later; later, earlier).

shift(Role, 0) :- participant(_, Role, _, _).
shift(earlier, 1; later, -1).

single(Relationship, Entity, Role) :- participant(Relationship, Role, Entity, _).
single(Entity, Relationship, Role) :- participant(Relationship, Role, Entity, one).
single(Item, Item, (earlier; later)) :- item(Item).
