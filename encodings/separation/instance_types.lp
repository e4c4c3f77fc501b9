% What is still known of an instance once its path is forgotten. A type holds for life (docs/soundness.md).
%
%   some(Item)                       nothing
%   self(Base)                       it is the base instance
%   member(Entity, Base, Role)       it takes part in the base link, in this role
%   link(Relationship, Role, Type)   its participant in this role is the base instance, or such a member
%
% Reads    model/paths.lp, where explore/3 names each base
% Derives  instance_type(Type, Item)
%          becomes(Type, Item, Via, Next)   the type after this move
%          path_type(Path, Type)
%          lasting(Link, Role, Entity)      a participant that the link has for life
%          known(Type, Entity)              the type is one instance of this entity

#include "../model/paths.lp".

instance_type(some(Item), Item) :- item(Item).
instance_type(self(Base), Base) :- explore(Base, _, _).
instance_type(Next, Item) :- keeps(_, Item, _, Next).

% A link with a key of its own may change its participants.
lasting(Link, Role, Entity) :- participant(Link, Role, Entity, _), not keyed(Link).

known(self(Entity), Entity) :- explore(Entity, _, _), entity(Entity).
known(member(Entity, Base, Role), Entity) :- explore(Base, _, _), lasting(Base, Role, Entity), not symmetric(Base).

keeps(self(Base), Entity, Role, member(Entity, Base, Role)) :- known(member(Entity, Base, Role), _).
keeps(Type, Link, Role, link(Link, Role, Type)) :- known(Type, Entity), lasting(Link, Role, Entity).

% From a tie, the same move leads to its other end too.
keeps(link(Link, Role, Type), Entity, Role, Type) :-
    known(Type, Entity), lasting(Link, Role, Entity), not symmetric(Link).

becomes(Type, Item, Via, Type) :- instance_type(Type, Item), jump(Via, _).
becomes(Type, Item, Role, Next) :- keeps(Type, Item, Role, Next).
becomes(Type, Item, Role, some(Item)) :-
    instance_type(Type, From), move(From, Item, Role), From != Item, not keeps(Type, Item, Role, _).

path_type(base(Base), self(Base)) :- explore(Base, _, _).
path_type(step(Path, Item, Via), Next) :-
    route(step(Path, Item, Via), _, _, _, _, _, _), path_type(Path, Type), becomes(Type, Item, Via, Next).
