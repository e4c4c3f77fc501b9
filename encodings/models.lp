% Every model of a given size over a schema, one an answer set.
%
% Reads    candidates.lp
%          size(Count)
%          nameless   leave out many models that only rename the attributes of another
% Derives  dependency(Path, Cause, Effect)

#include "candidates.lp".
#defined size/1. #defined nameless/0.

candidate(Path, Cause, Effect) :-
    potential_cause(Path, Cause), path(Path, Base, _, _, _), attribute(Base, Effect),
    not ruled_out(Path, Cause, Effect, _).
{ dependency(Path, Cause, Effect) : candidate(Path, Cause, Effect) } = Count :- size(Count).

#edge ((Item, Cause), (Base, Effect)) : dependency(Path, Cause, Effect), path(Path, Base, Item, 0, _).

% An item's varying attributes are interchangeable, and so are its fixed ones. Every model can be renamed
% so that their causal order is alphabetical.
#edge ((Item, One), (Item, Other)) :
    nameless, attribute(Item, One), attribute(Item, Other), One < Other,
    not fixed(Item, One), not fixed(Item, Other).
#edge ((Item, One), (Item, Other)) : nameless, fixed(Item, One), fixed(Item, Other), One < Other.
