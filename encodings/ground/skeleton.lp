% Every temporal skeleton within bounds, one an answer set, and terminal sets on it (sections 2 and 3).
% An instance is (Item, Key, Lag). The key of an entity or a keyed link is a number. That of any other link
% lists the numbers of its participants, so it is the same one at two times if its participants are.
%
% Reads    model/paths.lp, model/levels.lp
%          population(Item, Size)     at most this many instances of an entity or a keyed relationship
%          history(Lag)               the oldest time point
%          future                     there are as many time points after the present, at negative lags
%          self_links                 one instance may fill several roles of one link
%          gaps                       a participant of a timeless link may be absent, and the link with it
%          trace(Start, Path)         derive the terminal set of Path from this instance
% Derives  possible(Instance)
%          exists(Instance)           chosen freely, as far as the schema allows
%          takes_part(Member, Role, Link)   chosen for a keyed link, and a fact for every other possible one
%          lists(Key, Role, Entity, Number)   the key of a link names this participant
%          changes_hands(Relationship, Key)
%          reaches(Start, Path, Instance)   Instance is in the terminal set
% Adds to  levels_wanted/1, named_path/1, trace/2

#include "../model/paths.lp".
#include "../model/levels.lp".
#defined population/2. #defined history/1. #defined self_links/0. #defined gaps/0. #defined future/0.
#defined trace/2.

time_point(0..Lag) :- history(Lag).
time_point(-Lag..0) :- history(Lag), future.

% Keys of links are built up one role at a time.
role_index(Relationship, Role, Entity, Index) :-
    participant(Relationship, Role, Entity, _),
    Index = #count { Other : participant(Relationship, Other, _, _), Other < Role }.
role_index(Relationship, Role, Entity, 1) :- participant(Relationship, Role, Entity, _), symmetric(Relationship).
partial_key(Relationship, none, 0) :- relationship(Relationship), not keyed(Relationship).
partial_key(Relationship, key(Key, Role, Entity, 1..Size), Index + 1) :-
    partial_key(Relationship, Key, Index), role_index(Relationship, Role, Entity, Index), population(Entity, Size).

lists(key(Key, Role, Entity, Number), Role, Entity, Number) :-
    partial_key(_, key(Key, Role, Entity, Number), _).
lists(key(Key, Last, Other, Filler), Role, Entity, Number) :-
    partial_key(_, key(Key, Last, Other, Filler), _), lists(Key, Role, Entity, Number).
barred_key(Key) :-
    lists(Key, Role, Entity, Number), lists(Key, Other, Entity, Number), Role < Other, not self_links.

% A tie lists its two ends under one role, the lower first.
barred_key(key(Key, Role, Entity, Second)) :-
    partial_key(_, key(Key, Role, Entity, Second), _), lists(Key, Role, Entity, First), First >= Second.

possible((Item, 1..Size, Lag)) :- population(Item, Size), time_point(Lag).
possible((Relationship, Key, Lag)) :-
    partial_key(Relationship, Key, Index), not role_index(Relationship, _, _, Index), not barred_key(Key),
    time_point(Lag).

takes_part((Entity, Number, Lag), Role, (Relationship, Key, Lag)) :-
    possible((Relationship, Key, Lag)), lists(Key, Role, Entity, Number).

{ exists(Instance) } :- possible(Instance).

% A keyed link takes its participants anew at each time, so it may run beside another, or change hands.
seats(Relationship, Role, Entity, Count) :-
    keyed(Relationship), participant(Relationship, Role, Entity, _),
    Count = #count { Index : role_index(Relationship, Role, _, Index) }.
{ takes_part((Entity, 1..Size, Lag), Role, (Relationship, Key, Lag)) } = Count :-
    exists((Relationship, Key, Lag)), seats(Relationship, Role, Entity, Count), population(Entity, Size).
held_by(Relationship, Key, Role, Number) :-
    keyed(Relationship), takes_part((_, Number, _), Role, (Relationship, Key, _)).
changes_hands(Relationship, Key) :-
    possible((Relationship, Key, 0)), seats(Relationship, Role, _, Count),
    #count { Number : held_by(Relationship, Key, Role, Number) } > Count.
:- takes_part(Member, Role, Link), takes_part(Member, Other, Link), Role < Other, not self_links.

:- exists(Link), takes_part(Member, _, Link), not exists(Member).
:- participant(Relationship, Role, Entity, one), possible((Entity, Number, Lag)),
   2 { exists((Relationship, Key, Lag)) : takes_part((Entity, Number, Lag), Role, (Relationship, Key, Lag)) }.

% A timeless instance is always there, except for a link while one of its participants is away.
away((Relationship, Key, Lag)) :-
    gaps, timeless(Relationship), takes_part((Entity, Number, _), _, (Relationship, Key, _)),
    time_point(Lag), not exists((Entity, Number, Lag)).
:- timeless(Item), exists((Item, Key, _)), time_point(Lag),
   not exists((Item, Key, Lag)), not away((Item, Key, Lag)).
:- timeless(Relationship), changes_hands(Relationship, _).
:- timeless(Relationship), participant(Relationship, Role, Entity, one), possible((Entity, Number, 0)),
   #count { Key : exists((Relationship, Key, Lag)),
                  takes_part((Entity, Number, Lag), Role, (Relationship, Key, Lag)) } > 1.

% neighbour(From, Item, Via, To): a step to Item may lead from one instance to the other.
neighbour(Member, Item, Role, (Item, Key, Lag)) :- takes_part(Member, Role, (Item, Key, Lag)).
neighbour(Link, Item, Role, (Item, Key, Lag)) :- takes_part((Item, Key, Lag), Role, Link).
neighbour((Item, Key, Lag), Item, Via, (Item, Key, Lag + Change)) :-
    possible((Item, Key, Lag)), shift(Via, Change), Change != 0, time_point(Lag + Change).

trace(Start, Path) :- trace(Start, step(Path, _, _)).
named_path(Path) :- trace(_, Path).

% Terminal sets burn bridges: what an earlier level of the path holds is not reached again.
levels_wanted(Path) :- named_path(Path).
same_level(Earlier, Path) :-
    before(Earlier, Path), path(Earlier, _, Item, Lag, _), path(Path, _, Item, Lag, _).
burned(Start, Path, Instance) :-
    reaches(Start, Earlier, Instance), same_level(Earlier, Path), trace(Start, Path).

reaches(Start, base(Item), Start) :- trace(Start, base(Item)), exists(Start).
reaches(Start, step(Path, Item, Via), To) :-
    reaches(Start, Path, From), trace(Start, step(Path, Item, Via)),
    neighbour(From, Item, Via, To), exists(To), not burned(Start, step(Path, Item, Via), To).
