% Lifelong attributes whose causes change over time. Such an attribute is one ground node, and its parents are
% all that its causes hold at any time of its life, later times included (docs/soundness.md, step 6).
%
% Reads    prefixes.lp
% Derives  turns_over(Path, Cause, Effect)   the effect is lifelong, and has parents that Path does not hold now
%          unsettled(Path, Cause, Effect, Direction)   a walk this way may need the edges of any time

#include "prefixes.lp".

% The moves that reach the same instances for as long as they can be made. A link with a key of its own
% may change hands. A timeless link never does, but holds only while all its participants exist.
endures(Link, Entity, Role) :- participant(Link, Role, Entity, _), not keyed(Link).
endures(Link, Entity, Role) :- participant(Link, Role, Entity, _), timeless(Link).
endures(Entity, Link, Role) :-
    participant(Link, Role, Entity, _), timeless(Link),
    timeless(Partner) : participant(Link, Other, Partner, _), Other != Role;
    timeless(Entity) : symmetric(Link).

turns_over(Path, Cause, Effect) :-
    dependency(Path, Cause, Effect), prefix(base(Base), Path), lifelong(Base, Effect),
    prefix(step(Done, Item, Via), Path), ends(Done, From, _), not endures(From, Item, Via).
turns_over(Path, Cause, Effect) :-
    dependency(Path, Cause, Effect), prefix(base(Base), Path), lifelong(Base, Effect),
    ends(Path, Item, _), not lifelong(Item, Cause).

% separation/final.lp follows the edges that have a varying end.
unsettled(Path, Cause, Effect, (up; down)) :-
    turns_over(Path, Cause, Effect), ends(Path, Item, _), lifelong(Item, Cause).

% Such a parent matters even if it exists only at another time, and so do the edges into it.
% The same holds of a selected node.
remote(Item, Attribute) :- selected(Item, Attribute).
remote(Item, Cause) :- turns_over(Path, Cause, _), ends(Path, Item, _).
remote(Item, Cause) :-
    remote(Base, Effect), dependency(Path, Cause, Effect), prefix(base(Base), Path), ends(Path, Item, _).
unsettled(Path, Cause, Effect, down) :-
    remote(Base, Effect), dependency(Path, Cause, Effect), prefix(base(Base), Path),
    lifelong(Base, Effect), ends(Path, Owner, _), lifelong(Owner, Cause),
    prefix(step(Done, Item, Via), Path), ends(Done, From, _), not endures(Item, From, Via).
