% The past beyond the window, of any length. Z has no node there, so a walk that goes there climbs to
% a common ancestor or a fixed attribute, and comes down again. Only attributes and times are told apart.
%
% Reads    lifted_edges.lp
%          aligned     count time exactly. Without it the work is linear, not quadratic, in the attributes,
%                      and a walk may come back at any time.
% Derives  more of edge/5, through places fork(Item, Lag) and past(Item)

#include "lifted_edges.lp".
#defined aligned/0.

cause(Item, Cause, Lag, Base, Effect) :-
    dependency(Onward, Cause, Effect), leg(Onward, base(Base)), leg_end(Onward, Item, Lag).
varying_cause(Item, Cause, Lag, Base, Effect) :- cause(Item, Cause, Lag, Base, Effect), not fixed(Item, Cause).

% Where walks leave the window, and the edges by which they can come back.
exit(Item, Attribute, Lag) :- follow(far(Item, Lag), Attribute, up), forgotten(far(Item, Lag), Attribute).
entrance(Item, Cause, Now + Lag, Place, Effect) :-
    varying_cause(Item, Cause, Lag, Base, Effect), window(Window), anywhere(Base, Now, Place), Now <= Window < Now + Lag.

% related(Item, Attribute, Other, Second, Gap): the first, and the second Gap steps earlier, may share
% an ancestor. Of two lines of descent the older one can always advance first, which bounds the gap.
ancient(Item, Attribute) :- aligned, exit(Item, Attribute, _).
ancient(Item, Cause) :- ancient(Base, Effect), varying_cause(Item, Cause, _, Base, Effect).
related(Item, Attribute, Item, Attribute, 0) :- ancient(Item, Attribute).
related(Base, Effect, Other, Second, Gap + Lag) :-
    related(Item, Cause, Other, Second, Gap), varying_cause(Item, Cause, Lag, Base, Effect),
    ancient(Base, Effect), reach(Reach), Gap + Lag <= Reach.
related(Item, Attribute, Base, Effect, Gap - Lag) :-
    related(Item, Attribute, Other, Cause, Gap), varying_cause(Other, Cause, Lag, Base, Effect),
    reach(Reach), Lag - Gap <= Reach.

edge(far(Item, Lag), Attribute, up, fork(Other, Lag + Gap), Second) :-
    exit(Item, Attribute, Lag), related(Item, Attribute, Other, Second, Gap), entrance(Other, Second, Lag + Gap, _, _).
edge(fork(Item, Lag), Cause, down, Place, Effect) :- aligned, entrance(Item, Cause, Lag, Place, Effect).

% Without alignment the whole past is one time point.
edge(far(Item, Lag), Attribute, up, past(Item), Attribute) :- not aligned, exit(Item, Attribute, Lag).
edge(past(Base), Effect, up, past(Item), Cause; past(Item), Cause, down, past(Base), Effect) :-
    not aligned, varying_cause(Item, Cause, _, Base, Effect).
edge(past(Item), Cause, down, Place, Effect) :- not aligned, entrance(Item, Cause, _, Place, Effect).

% A fixed attribute is an ancestor at every time, so these walks need no alignment.
heir(Item, Fixed, Base, Effect) :- cause(Item, Fixed, _, Base, Effect), fixed(Item, Fixed), not fixed(Base, Effect).
heir(Owner, Fixed, Base, Effect) :- heir(Owner, Fixed, Item, Cause), cause(Item, Cause, _, Base, Effect).
edge(far(Item, Lag), Attribute, up, Place, Fixed) :-
    exit(Item, Attribute, Lag), heir(Owner, Fixed, Item, Attribute), anywhere(Owner, 0, Place).
edge(Start, Fixed, down, Place, Effect) :-
    heir(Owner, Fixed, Item, Cause), entrance(Item, Cause, _, Place, Effect),
    follow(Start, Fixed, down), place(Start, Owner, _).
