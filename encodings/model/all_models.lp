% Every model of a given size over a schema (Definition 3), one an answer set.
%
% Reads    candidates.lp
%          size(Count)
%          local_rules   the rules under test name no attribute and look only along dependencies
% Adds to  dependency/3

#include "candidates.lp".
#defined size/1. #defined local_rules/0.

candidate(Path, Cause, Effect) :-
    potential_cause(Path, Cause), path(Path, Base, _, _, _), attribute(Base, Effect),
    not ruled_out(Path, Cause, Effect, _).
{ dependency(Path, Cause, Effect) : candidate(Path, Cause, Effect) } = Count :- size(Count).

#edge ((Item, Cause), (Base, Effect)) : dependency(Path, Cause, Effect), path(Path, Base, Item, 0, _).

% An item's varying attributes are interchangeable, and so are its fixed ones. Every model can be renamed
% so that their causal order is alphabetical.
#edge ((Item, One), (Item, Other)) :
    local_rules, attribute(Item, One), attribute(Item, Other), One < Other,
    not lifelong(Item, One), not lifelong(Item, Other).
#edge ((Item, One), (Item, Other)) : local_rules, fixed(Item, One), fixed(Item, Other), One < Other.

% A smallest counterexample is connected, since separate parts are oriented separately.
touches((Item, Cause), (Base, Effect); (Base, Effect), (Item, Cause)) :-
    local_rules, dependency(Path, Cause, Effect), path(Path, Base, Item, _, _).
in_use(Attribute) :- touches(Attribute, _).
joined(First) :- in_use(First), not in_use((Item, Name)) : attribute(Item, Name), (Item, Name) < First.
joined(Other) :- joined(Attribute), touches(Attribute, Other).
:- in_use(Attribute), not joined(Attribute).
