% The past beyond the window, of any length. Z has no node there, so a walk that goes there climbs to
% a common ancestor or a fixed attribute, and comes down again. Only types and times are told apart.
% So too for the parents that a lifelong attribute has at other times (docs/soundness.md, steps 5 and 6).
% Its edges pass through the abstract nodes fork(Type, Lag), fork(Type) and past(Type).
%
% Reads    edges.lp, model/turnover.lp
%          aligned     count time exactly. Without it the work is linear, not quadratic, in the attributes,
%                      and a walk may come back at any time.
% Derives  descent(Direction, Above, Cause, Lag, Below, Effect)   an edge between types, for a ball that goes this way
%          varies(Direction, Above, Cause, Lag, Below, Effect)    one whose cause varies
%          constant(Type, Attribute)   it is lifelong
%          exit(Type, Attribute, Lag)   a walk leaves the window here
%          entrance(Type, Cause, Lag, Node, Effect)   an edge by which it can come back
% Adds to  lifted_edge/5

#include "edges.lp".
#include "../model/turnover.lp".
#defined aligned/0. #defined unsettled/4.

carries(Traversal, Type, First, Type) :-
    traversal(Traversal, Item, _, _, _), runs(Traversal, First, _), instance_type(Type, Item).
carries(Traversal, Start, Further, Next) :-
    carries(Traversal, Start, Done, Type), next(Traversal, Done, Item, Via, Further),
    becomes(Type, Item, Via, Next).
descent(up, Above, Cause, Lag, Below, Effect) :-
    carries(up(Onward), Below, Onward, Above), dependency(Onward, Cause, Effect), ends(Onward, _, Lag).
descent(down, Above, Cause, Lag, Below, Effect) :-
    carries(down(Onward), Above, base(_), Below), dependency(Onward, Cause, Effect), ends(Onward, _, Lag).

constant(Type, Attribute) :- lifelong(Item, Attribute), instance_type(Type, Item).
varies(Direction, Above, Cause, Lag, Below, Effect) :-
    descent(Direction, Above, Cause, Lag, Below, Effect), not constant(Above, Cause).

% A selected attribute is given in the distant past too, and passes nothing on.
passes_on(Direction, Above, Cause, Lag, Below, Effect) :-
    varies(Direction, Above, Cause, Lag, Below, Effect), instance_type(Above, Item), not selected(Item, Cause).

exit(Type, Attribute, Lag) :- follow(far(Type, Lag), Attribute, up), forgotten(far(Type, Lag), Attribute).
entrance(Above, Cause, Now + Lag, Node, Effect) :-
    passes_on(down, Above, Cause, Lag, Below, Effect), holds(Below, Now, Node),
    window(Window), Now <= Window < Now + Lag.

% related(Type, Attribute, Other, Second, Gap): the first, and the second Gap steps earlier, may share
% an ancestor. Of two lines of descent the older one can always advance first, which bounds the gap.
ancient(Type, Attribute) :- aligned, exit(Type, Attribute, _).
ancient(Above, Cause) :- ancient(Below, Effect), passes_on(up, Above, Cause, _, Below, Effect).
related(Type, Attribute, Type, Attribute, 0) :- ancient(Type, Attribute).
related(Below, Effect, Other, Second, Gap + Lag) :-
    related(Above, Cause, Other, Second, Gap), passes_on(up, Above, Cause, Lag, Below, Effect),
    ancient(Below, Effect), reach(Reach), Gap + Lag <= Reach.
related(Type, Attribute, Below, Effect, Gap - Lag) :-
    related(Type, Attribute, Above, Cause, Gap), passes_on(down, Above, Cause, Lag, Below, Effect),
    reach(Reach), Lag - Gap <= Reach.

% Two heirs of an attribute that causes its own next value are related at every gap. Under a deep lag,
% one fork for all their times saves an edge for each pair of times.
always(Type, Attribute, Type, Attribute) :-
    aligned, reach(Reach), Reach > 1, passes_on(up, Type, Attribute, 1, Type, Attribute).
always(Below, Effect, Other, Second) :-
    always(Above, Cause, Other, Second), passes_on(up, Above, Cause, _, Below, Effect).
always(Type, Attribute, Below, Effect) :-
    always(Type, Attribute, Above, Cause), passes_on(down, Above, Cause, _, Below, Effect).
lifted_edge(far(Type, Lag), Attribute, up, fork(Other), Second) :-
    exit(Type, Attribute, Lag), always(Type, Attribute, Other, Second).
lifted_edge(fork(Type), Cause, down, Node, Effect) :-
    always(_, _, Type, Cause), entrance(Type, Cause, _, Node, Effect).

sometimes(Type, Attribute, Other, Second, Gap) :-
    related(Type, Attribute, Other, Second, Gap), not always(Type, Attribute, Other, Second),
    entrance(Other, Second, _, _, _).
lifted_edge(far(Type, Lag), Attribute, up, fork(Other, Lag + Gap), Second) :-
    exit(Type, Attribute, Lag), sometimes(Type, Attribute, Other, Second, Gap),
    entrance(Other, Second, Lag + Gap, _, _).
lifted_edge(fork(Type, Lag), Cause, down, Node, Effect) :- aligned, entrance(Type, Cause, Lag, Node, Effect).

% Without alignment the whole past is one time point.
lifted_edge(far(Type, Lag), Attribute, up, past(Type), Attribute) :- not aligned, exit(Type, Attribute, Lag).
lifted_edge(past(Below), Effect, up, past(Above), Cause) :- not aligned, passes_on(up, Above, Cause, _, Below, Effect).
lifted_edge(past(Above), Cause, down, past(Below), Effect) :-
    not aligned, passes_on(down, Above, Cause, _, Below, Effect).
lifted_edge(past(Type), Cause, down, Node, Effect) :- not aligned, entrance(Type, Cause, _, Node, Effect).

% A fixed attribute is an ancestor at every time, so these walks need no alignment.
heir(Direction, Owner, Fixed, Below, Effect) :-
    descent(Direction, Owner, Fixed, _, Below, Effect), constant(Owner, Fixed), not constant(Below, Effect).
heir(Direction, Owner, Fixed, Below, Effect) :-
    heir(Direction, Owner, Fixed, Above, Cause), passes_on(Direction, Above, Cause, _, Below, Effect).
lifted_edge(far(Type, Lag), Attribute, up, Node, Fixed) :-
    exit(Type, Attribute, Lag), heir(up, Owner, Fixed, Type, Attribute), holds(Owner, 0, Node).
lifted_edge(Start, Fixed, down, Node, Effect) :-
    heir(down, Owner, Fixed, Type, Cause), entrance(Type, Cause, _, Node, Effect),
    follow(Start, Fixed, down), node_type(Start, Owner).

% Where a lifelong attribute's causes turn over, an edge may stem from any time, even the future. Its ends need
% not exist now, nor their ancestors. A type holds for life, so they stand with their type at lag 0.
any_time(Below, Effect, up, Above, Cause) :-
    unsettled(Path, Cause, Effect, up), carries(up(Path), Below, Path, Above).
any_time(Above, Cause, down, Below, Effect) :-
    unsettled(Path, Cause, Effect, down), carries(down(Path), Above, base(_), Below).
lifted_edge(Start, Attribute, Direction, Node, Neighbour) :-
    follow(Start, Attribute, Direction), node_type(Start, Type),
    any_time(Type, Attribute, Direction, Other, Neighbour), holds(Other, 0, Node).
