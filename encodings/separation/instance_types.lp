% What is still known of an instance once its path is forgotten. A kind holds for life.
%
%   some(Item)                       nothing
%   self(Base)                       it is the base instance
%   member(Entity, Base, Role)       it takes part in the base link, in this role
%   link(Relationship, Role, Kind)   its participant in this role is the base instance, or such a member
%
% Reads    model/paths.lp, where explore/3 names each base
% Derives  kind(Kind, Item)
%          becomes(Kind, Item, Via, Next)   the kind after this move
%          kind_of(Path, Kind)
%          lasting(Link, Role, Entity)      a participant that the link has for life
%          known(Kind, Entity)              the kind is one instance of this entity

#include "../model/paths.lp".

kind(some(Item), Item) :- item(Item).
kind(self(Base), Base) :- explore(Base, _, _).
kind(Next, Item) :- keeps(_, Item, _, Next).

% A link with a key of its own may change its participants.
lasting(Link, Role, Entity) :- participant(Link, Role, Entity, _), not keyed(Link).

known(self(Entity), Entity) :- explore(Entity, _, _), entity(Entity).
known(member(Entity, Base, Role), Entity) :- explore(Base, _, _), lasting(Base, Role, Entity).

keeps(self(Base), Entity, Role, member(Entity, Base, Role)) :- known(member(Entity, Base, Role), _).
keeps(Kind, Link, Role, link(Link, Role, Kind); link(Link, Role, Kind), Entity, Role, Kind) :-
    known(Kind, Entity), lasting(Link, Role, Entity).

becomes(Kind, Item, Via, Kind) :- kind(Kind, Item), jump(Via, _).
becomes(Kind, Item, Role, Next) :- keeps(Kind, Item, Role, Next).
becomes(Kind, Item, Role, some(Item)) :-
    kind(Kind, From), move(From, Item, Role), From != Item, not keeps(Kind, Item, Role, _).

kind_of(base(Base), self(Base)) :- explore(Base, _, _).
kind_of(step(Path, Item, Via), Next) :-
    route(step(Path, Item, Via), _, _, _, _, _, _), kind_of(Path, Kind), becomes(Kind, Item, Via, Next).
