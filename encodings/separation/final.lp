% Walks through final attributes, whose parents vary and lie at any time of a life, the future included
% (docs/soundness.md, step 7). Z has no varying node outside the window, so a walk has no collider there.
% It passes through the abstract nodes outside(Type, Era), where Era is one of
%
%   later     after the present
%   earlier   before the window
%   aside     the same, for a walk that has left the window. history.lp brings that one back in step, so
%             here it leads only to lifelong attributes.
%
% Reads    history.lp
%          foreseen(Type, Attribute)   another file follows a ball that falls past the present to this attribute
% Derives  era(Era)
%          stands_in(Era, Type, Attribute, Node)   the abstract node of an attribute in an era
% Adds to  lifted_edge/5

#include "history.lp".
#defined foreseen/2.

% An unchanging attribute is final in some of the models that a result allows.
era(later; earlier; aside) :- final(_, _).
era(later; earlier; aside) :- unchanging(_, _).

% A lifelong attribute belongs to no era, and stands with its type at lag 0.
stands_in(Era, Type, Attribute, outside(Type, Era)) :-
    era(Era), instance_type(Type, Item), attribute(Item, Attribute), not constant(Type, Attribute).
stands_in(Era, Type, Attribute, Node) :- era(Era), constant(Type, Attribute), holds(Type, 0, Node).

% Within an era, times are not told apart.
lifted_edge(outside(Below, Era), Effect, up, Node, Cause) :-
    descent(up, Above, Cause, _, Below, Effect), not constant(Below, Effect), stands_in(Era, Above, Cause, Node).
lifted_edge(outside(Above, Era), Cause, down, Node, Effect) :-
    varies(down, Above, Cause, _, Below, Effect), stands_in(Era, Below, Effect, Node).

% Up from a final attribute, to any time.
sometime(Type, outside(Type, (later; earlier))) :- era(later), instance_type(Type, _).
sometime(Type, Node) :- era(later), holds(Type, Lag, Node), window(Window), Lag <= Window.
lifted_edge(Start, Effect, up, Node, Cause) :-
    follow(Start, Effect, up), node_type(Start, Below), constant(Below, Effect),
    varies(up, Above, Cause, _, Below, Effect), sometime(Above, Node).

% Back into the window.
lifted_edge(outside(Type, earlier), Cause, down, Node, Effect) :-
    era(earlier), entrance(Type, Cause, _, Node, Effect).
lifted_edge(outside(Below, later), Effect, up, Node, Cause) :-
    era(later), varies(up, Above, Cause, Lag, Below, Effect), not constant(Below, Effect),
    holds(Above, Then, Node), Then < Lag.

% Out of the window: up into the past, down into the future, or down from a fixed attribute into either.
% A ball that falls cannot turn out there, so one era serves for both.
lifted_edge(far(Type, Lag), Attribute, up, outside(Type, aside), Attribute) :-
    era(aside), exit(Type, Attribute, Lag).
lifted_edge(Start, Cause, down, Node, Effect) :-
    follow(Start, Cause, down), abstract_node(Start, _, Then), node_type(Start, Above),
    varies(down, Above, Cause, Lag, Below, Effect), Then < Lag, stands_in(later, Below, Effect, Node),
    not foreseen(Below, Effect).
lifted_edge(Start, Cause, down, outside(Below, later), Effect) :-
    era(later), follow(Start, Cause, down), node_type(Start, Above), constant(Above, Cause),
    descent(down, Above, Cause, _, Below, Effect), not constant(Below, Effect).
