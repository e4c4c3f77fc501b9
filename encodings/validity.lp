% What is wrong with a schema, a path or a model, as atoms that name the culprit (Definitions 1 to 3).
%
% Reads    model/candidates.lp
%          dependency/3 of model/prefixes.lp
%          feedback                   same-time cycles are allowed for
% Derives  error(Problem)
%          cyclic(Cause, Effect)      same-time edges on or below a cycle, between (Item, Attribute) pairs
% Adds to  named_path/1

#include "model/candidates.lp".
#defined dependency/3. #defined feedback/0.

error(no_entities) :- not entity(_).
error(name_clash(Item)) :- entity(Item), relationship(Item).
error(unknown_entity(Relationship, Entity)) :- participant(Relationship, _, Entity, _), not entity(Entity).
error(too_few_participants(Relationship)) :-
    relationship(Relationship), not symmetric(Relationship),
    #count { Role : participant(Relationship, Role, _, _) } < 2.
error(role_clash(Relationship)) :- participant(Relationship, Relationship, Entity, _), entity(Entity).
error(unknown_fixed(Item, Attribute)) :- fixed(Item, Attribute), not attribute(Item, Attribute).
error(unknown_final(Item, Attribute)) :- final(Item, Attribute), not attribute(Item, Attribute).
error(unknown_marked(Item, "hidden", Attribute)) :- hidden(Item, Attribute), not attribute(Item, Attribute).
error(unknown_marked(Item, "selected", Attribute)) :- selected(Item, Attribute), not attribute(Item, Attribute).
error(unknown_marked(Item, "exposure", Attribute)) :- exposure(Item, Attribute), not attribute(Item, Attribute).
error(unknown_marked(Item, "outcome", Attribute)) :- outcome(Item, Attribute), not attribute(Item, Attribute).
error(fixed_and_final(Item, Attribute)) :- fixed(Item, Attribute), final(Item, Attribute).

named_path(Path) :- dependency(Path, _, _).

% Only the first bad step of a path is blamed.
attempt(step(Path, Next, Via), From, Item, Last, Next, Via, Lag) :-
    named_path(step(Path, Next, Via)), route(Path, _, From, Item, Last, Lag, _), not barred(Path).

error(no_link(Path)) :- attempt(Path, _, Item, _, Next, Via, _), not move(Item, Next, Via).
error(turns_back(Path)) :- attempt(Path, From, Item, Last, From, Via, _), turns_back(From, Item, Last, Via).
error(jumps_twice(Path)) :- attempt(Path, Item, Item, _, Item, Via, _), jump(Via, _).
error(future(Path)) :-
    attempt(Path, From, Item, _, Item, Via, Lag), From != Item, jump(Via, Change), Lag + Change < 0.
error(returns(Path)) :- attempt(Path, _, _, _, _, _, _), returns(Path).

error(fixed_effect(Path, Cause, Effect)) :-
    dependency(Path, Cause, Effect), ruled_out(Path, Cause, Effect, fixed_effect).
error(final_cause(Path, Cause, Effect)) :-
    dependency(Path, Cause, Effect), ruled_out(Path, Cause, Effect, final_cause).
error(fixed_cause(Path, Cause, Effect)) :-
    dependency(Path, Cause, Effect), renames(Path, Cause), not ruled_out(Path, Cause, Effect, final_cause).
error(own_cause(base(Base), Name, Name)) :- feedback, dependency(base(Base), Name, Name).

% Without feedback, same-time dependencies must leave an order on attributes.
precedes((Item, Cause), (Base, Effect)) :- dependency(Path, Cause, Effect), path(Path, Base, Item, 0, _).
ordered((Item, Attribute)) :- attribute(Item, Attribute), ordered(Cause) : precedes(Cause, (Item, Attribute)).
cyclic(Cause, Effect) :- precedes(Cause, Effect), not ordered(Cause).
