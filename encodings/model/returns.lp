% Definition 1(3): no return to the same item and time through one-to-one relationships alone.
% A trip round a loop of the schema can end at another instance, so only a return that undoes each of
% its links counts. That takes a step in time and a one-to-one relationship, or it would turn straight back.
%
% Reads    route/7 of paths.lp, which includes this file
% Derives  returns(Path)   the last step of Path is such a return
%          barred(Path)    some step is

#defined relationship/1. #defined participant/4. #defined symmetric/1. #defined route/7.

% Crossing a tie twice by its one role undoes nothing: it leads to the other end.
one_to_one(Relationship) :-
    relationship(Relationship), not participant(Relationship, _, _, many), not symmetric(Relationship).
tight_link(Entity, Relationship, Role; Relationship, Entity, Role) :-
    one_to_one(Relationship), participant(Relationship, Role, Entity, _).
tight_step(Path, step(Path, Item, Via), From, Item, Via) :-
    tight_link(From, Item, Via), route(step(Path, Item, Via), _, From, Item, Via, _, _).
time_step(Path, step(Path, Item, Via)) :-
    one_to_one(_), route(step(Path, Item, Via), _, Item, Item, Via, _, _).

% tight(Path, Lag, Links): a one-to-one stretch of Path began at Lag, and has yet to undo Links.
tight(Next, Lag, none) :- time_step(Path, Next), route(Path, _, _, _, _, Lag, _).
tight(Next, Lag, link(none, From, To, Role)) :- tight_step(Path, Next, From, To, Role), route(Path, _, _, _, _, Lag, _).
tight(Next, Lag, Links) :- tight(Path, Lag, Links), time_step(Path, Next).
tight(Next, Lag, Links) :- tight(Path, Lag, link(Links, To, From, Role)), tight_step(Path, Next, From, To, Role).
tight(Next, Lag, link(Links, From, To, Role)) :- tight(Path, Lag, Links), tight_step(Path, Next, From, To, Role).

returns(Path) :- tight(Path, Lag, none), route(Path, _, _, _, _, Lag, _).

barred(Path) :- returns(Path).
barred(step(Path, Item, Via)) :- barred(Path), route(step(Path, Item, Via), _, _, _, _, _, _).
