% The past beyond the window, of any length. Z has no node there, so a walk that goes there climbs to
% a common ancestor or a fixed attribute, and comes down again. Only kinds and times are told apart.
% So too for the parents that a fixed attribute has at other times.
%
% Reads    edges.lp, model/turnover.lp
%          aligned     count time exactly. Without it the work is linear, not quadratic, in the attributes,
%                      and a walk may come back at any time.
% Derives  more of edge/5, through places fork(Kind, Lag), fork(Kind) and past(Kind)

#include "edges.lp".
#include "../model/turnover.lp".
#defined aligned/0.

% descent(Direction, Above, Cause, Lag, Below, Effect): an edge between kinds, for a ball that goes this way.
carries(Course, Kind, First, Kind) :-
    course(Course, Item, _, _, _), spans(Course, First, _), kind(Kind, Item).
carries(Course, Start, Further, Next) :-
    carries(Course, Start, Done, Kind), next(Course, Done, Item, Via, Further),
    becomes(Kind, Item, Via, Next).
descent(up, Above, Cause, Lag, Below, Effect) :-
    carries(up(Onward), Below, Onward, Above), dependency(Onward, Cause, Effect), leg_end(Onward, _, Lag).
descent(down, Above, Cause, Lag, Below, Effect) :-
    carries(down(Onward), Above, base(_), Below), dependency(Onward, Cause, Effect), leg_end(Onward, _, Lag).

constant(Kind, Attribute) :- fixed(Item, Attribute), kind(Kind, Item).
varies(Direction, Above, Cause, Lag, Below, Effect) :-
    descent(Direction, Above, Cause, Lag, Below, Effect), not constant(Above, Cause).

% Where walks leave the window, and the edges by which they can come back.
exit(Kind, Attribute, Lag) :- follow(far(Kind, Lag), Attribute, up), forgotten(far(Kind, Lag), Attribute).
entrance(Above, Cause, Now + Lag, Place, Effect) :-
    varies(down, Above, Cause, Lag, Below, Effect), holds(Below, Now, Place),
    window(Window), Now <= Window < Now + Lag.

% related(Kind, Attribute, Other, Second, Gap): the first, and the second Gap steps earlier, may share
% an ancestor. Of two lines of descent the older one can always advance first, which bounds the gap.
ancient(Kind, Attribute) :- aligned, exit(Kind, Attribute, _).
ancient(Above, Cause) :- ancient(Below, Effect), varies(up, Above, Cause, _, Below, Effect).
related(Kind, Attribute, Kind, Attribute, 0) :- ancient(Kind, Attribute).
related(Below, Effect, Other, Second, Gap + Lag) :-
    related(Above, Cause, Other, Second, Gap), varies(up, Above, Cause, Lag, Below, Effect),
    ancient(Below, Effect), reach(Reach), Gap + Lag <= Reach.
related(Kind, Attribute, Below, Effect, Gap - Lag) :-
    related(Kind, Attribute, Above, Cause, Gap), varies(down, Above, Cause, Lag, Below, Effect),
    reach(Reach), Lag - Gap <= Reach.

% Two heirs of an attribute that causes its own next value are related at every gap. Under a deep lag,
% one fork for all their times saves an edge for each pair of times.
always(Kind, Attribute, Kind, Attribute) :-
    aligned, reach(Reach), Reach > 1, varies(up, Kind, Attribute, 1, Kind, Attribute).
always(Below, Effect, Other, Second) :-
    always(Above, Cause, Other, Second), varies(up, Above, Cause, _, Below, Effect).
always(Kind, Attribute, Below, Effect) :-
    always(Kind, Attribute, Above, Cause), varies(down, Above, Cause, _, Below, Effect).
edge(far(Kind, Lag), Attribute, up, fork(Other), Second) :-
    exit(Kind, Attribute, Lag), always(Kind, Attribute, Other, Second).
edge(fork(Kind), Cause, down, Place, Effect) :-
    always(_, _, Kind, Cause), entrance(Kind, Cause, _, Place, Effect).

sometimes(Kind, Attribute, Other, Second, Gap) :-
    related(Kind, Attribute, Other, Second, Gap), not always(Kind, Attribute, Other, Second),
    entrance(Other, Second, _, _, _).
edge(far(Kind, Lag), Attribute, up, fork(Other, Lag + Gap), Second) :-
    exit(Kind, Attribute, Lag), sometimes(Kind, Attribute, Other, Second, Gap),
    entrance(Other, Second, Lag + Gap, _, _).
edge(fork(Kind, Lag), Cause, down, Place, Effect) :- aligned, entrance(Kind, Cause, Lag, Place, Effect).

% Without alignment the whole past is one time point.
edge(far(Kind, Lag), Attribute, up, past(Kind), Attribute) :- not aligned, exit(Kind, Attribute, Lag).
edge(past(Below), Effect, up, past(Above), Cause) :- not aligned, varies(up, Above, Cause, _, Below, Effect).
edge(past(Above), Cause, down, past(Below), Effect) :-
    not aligned, varies(down, Above, Cause, _, Below, Effect).
edge(past(Kind), Cause, down, Place, Effect) :- not aligned, entrance(Kind, Cause, _, Place, Effect).

% A fixed attribute is an ancestor at every time, so these walks need no alignment.
heir(Direction, Owner, Fixed, Below, Effect) :-
    descent(Direction, Owner, Fixed, _, Below, Effect), constant(Owner, Fixed), not constant(Below, Effect).
heir(Direction, Owner, Fixed, Below, Effect) :-
    heir(Direction, Owner, Fixed, Above, Cause), varies(Direction, Above, Cause, _, Below, Effect).
edge(far(Kind, Lag), Attribute, up, Place, Fixed) :-
    exit(Kind, Attribute, Lag), heir(up, Owner, Fixed, Kind, Attribute), holds(Owner, 0, Place).
edge(Start, Fixed, down, Place, Effect) :-
    heir(down, Owner, Fixed, Kind, Cause), entrance(Kind, Cause, _, Place, Effect),
    follow(Start, Fixed, down), place_kind(Start, Owner).

% Where a fixed attribute's causes turn over, an edge may stem from any time, even the future. Its ends need
% not exist now, nor their ancestors. A kind holds for life, so they stand with their kind at lag 0.
any_time(Below, Effect, up, Above, Cause) :-
    unsettled(Path, Cause, Effect, up), carries(up(Path), Below, Path, Above).
any_time(Above, Cause, down, Below, Effect) :-
    unsettled(Path, Cause, Effect, down), carries(down(Path), Above, base(_), Below).
edge(Start, Attribute, Direction, Place, Neighbour) :-
    follow(Start, Attribute, Direction), place_kind(Start, Kind),
    any_time(Kind, Attribute, Direction, Other, Neighbour), holds(Other, 0, Place).
