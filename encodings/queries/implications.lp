% The testable implications of a model, one an answer set: the ordered local Markov property (compare
% Proposition 5). Given its causes, an attribute is independent of whatever it cannot have caused. In every
% ground graph, that holds of the past, of attributes earlier in a causal order, and of the same attribute of
% its peers.
%
% Reads    model/candidates.lp, model/turnover.lp
%          dependency/3 of model/prefixes.lp, feedback/0 of validity.lp
%          position(Item, Attribute, Number)   a causal order from 1 up, with fixed attributes first and final ones last
% Derives  subject(Item, Attribute)            chosen: the canonical variable Y
%          screens(Path, Cause)                its causes, Z
%          screened(Path, Attribute)           X, which is independent of Y given Z
%          doubtful(Path, Attribute)           an X that is so only if separation/sound.lp proves it
%          veiled                              Y has a hidden cause or a selected descendant, or lies on a cycle.
%                                              Its causes are then no Z for these, and one must be sought.
% Adds to  named_path/1

#include "../model/candidates.lp".
#include "../model/turnover.lp".
#defined dependency/3. #defined position/3. #defined feedback/0.

named_path(Path) :- dependency(Path, _, _).

1 { subject(Item, Attribute) : position(Item, Attribute, _) } 1.
perspective(Base) :- subject(Base, _).

causes_subject(Path, Item, Cause) :-
    subject(Base, Effect), dependency(Path, Cause, Effect), path(Path, Base, Item, _, _).
screens(Path, Cause) :- causes_subject(Path, Item, Cause), not unobserved(Item, Cause).

selects(Item, Attribute) :- selected(Item, Attribute).
selects(Item, Cause) :- selects(Base, Effect), dependency(Path, Cause, Effect), path(Path, Base, Item, _, _).
veiled :- subject(Item, Attribute), selects(Item, Attribute).
veiled :- causes_subject(_, Item, Cause), hidden(Item, Cause), not selected(Item, Cause).

% On a cycle, the causes are descendants too.
heir_of_subject(Base, Effect) :- feedback, subject(Item, Cause), acts_at_once(Item, Cause, Base, Effect).
heir_of_subject(Base, Effect) :- heir_of_subject(Item, Cause), acts_at_once(Item, Cause, Base, Effect).
acts_at_once(Item, Cause, Base, Effect) :- feedback, dependency(Path, Cause, Effect), path(Path, Base, Item, 0, _).
veiled :- subject(Item, Attribute), heir_of_subject(Item, Attribute).

% Counting down keeps the grounding linear in the number of attributes.
not_later(Number) :- subject(Item, Attribute), position(Item, Attribute, Number).
not_later(Number - 1) :- not_later(Number), Number > 1.

uncaused(Path, Attribute) :-
    perspective(Base), potential_cause(Path, Attribute), path(Path, Base, _, Lag, _), Lag > 0.
uncaused(Path, Attribute) :-
    perspective(Base), potential_cause(Path, Attribute), path(Path, Base, Item, 0, _),
    position(Item, Attribute, Number), not_later(Number).

% A fixed attribute was there before anything that varies, and may have caused even the past.
% A final one comes after all that varies, on whatever path.
exempt(Path, Attribute) :-
    subject(Base, Effect), ruled_out(Path, Attribute, Effect, (fixed_effect; final_cause)),
    path(Path, Base, _, _, _).
exempt(base(Base), Effect) :- subject(Base, Effect).

non_descendant(Path, Attribute) :-
    uncaused(Path, Attribute), not screens(Path, Attribute), not exempt(Path, Attribute),
    path(Path, _, Item, _, _), not unobserved(Item, Attribute).

% Where causes turn over, Z lacks the parents of other times, and the Markov property says nothing.
unscreened :- subject(Base, Effect), turns_over(Path, _, Effect), path(Path, Base, _, _, _).
unscreened :- veiled.
screened(Path, Attribute) :- non_descendant(Path, Attribute), not unscreened.
doubtful(Path, Attribute) :- non_descendant(Path, Attribute), unscreened.
