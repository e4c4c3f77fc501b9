% Selected attributes. Every query is given all their ground nodes: those of every instance, at every time
% (docs/soundness.md, step 8). So a walk may have colliders outside the window, and turn there.
% The near future, where that is most common, keeps its times in the abstract nodes ahead(Type, Periods).
%
% Reads    final.lp, whose eras hold the walks outside the window
% Adds to  era/1, foreseen/2, lifted_edge/5, selected_node/2

#include "final.lp".

era(later; earlier; aside) :- selected(_, _).

% An abstract node of a selected attribute lies wholly in Z, however little is known of its instances.
selected_node(Node, Attribute) :- selected(Item, Attribute), abstract_node(Node, Item, _).
selected_node((outside(Type, Era); past(Type)), Attribute) :-
    selected(Item, Attribute), instance_type(Type, Item), era(Era).
selected_node(ahead(Type, 1..Horizon), Attribute) :-
    selected(Item, Attribute), instance_type(Type, Item), horizon(Horizon).

% Up to the horizon, the future is followed period by period. Past it lies the era `later`.
horizon(3 * Reach) :- selected(_, _), reach(Reach).
foreseen(Type, Attribute) :-
    horizon(_), instance_type(Type, Item), attribute(Item, Attribute), not constant(Type, Attribute).
lifted_edge(Start, Cause, down, ahead(Below, Lag - Then), Effect) :-
    foreseen(Below, Effect), varies(down, Above, Cause, Lag, Below, Effect),
    follow(Start, Cause, down), abstract_node(Start, _, Then), node_type(Start, Above), Then < Lag.
lifted_edge(ahead(Above, Periods), Cause, down, ahead(Below, Periods + Lag), Effect) :-
    varies(down, Above, Cause, Lag, Below, Effect), foreseen(Below, Effect), horizon(Horizon),
    Periods = 1..Horizon - Lag.
lifted_edge(ahead(Above, Periods), Cause, down, Node, Effect) :-
    varies(down, Above, Cause, Lag, Below, Effect), horizon(Horizon), Periods = 1..Horizon,
    stands_in(later, Below, Effect, Node), Periods + Lag > Horizon : foreseen(Below, Effect).
lifted_edge(ahead(Below, Periods), Effect, up, ahead(Above, Periods - Lag), Cause) :-
    varies(up, Above, Cause, Lag, Below, Effect), foreseen(Below, Effect), horizon(Horizon),
    Periods = Lag + 1..Horizon.
lifted_edge(ahead(Below, Periods), Effect, up, Node, Cause) :-
    varies(up, Above, Cause, Lag, Below, Effect), foreseen(Below, Effect),
    Periods = 1..Lag, holds(Above, Lag - Periods, Node).
lifted_edge(ahead(Below, 1..Horizon), Effect, up, Node, Cause) :-
    descent(up, Above, Cause, _, Below, Effect), constant(Above, Cause), foreseen(Below, Effect),
    horizon(Horizon), holds(Above, 0, Node).

% history.lp keeps a walk in step only until it meets a collider. From there it may return at any time.
lifted_edge(outside(Above, aside), Cause, down, outside(Below, earlier), Effect) :-
    varies(down, Above, Cause, _, Below, Effect), selected_node(outside(Below, earlier), Effect),
    not constant(Below, Effect).

% A ball that falls from a fixed attribute may turn in the past, and come back from there.
lifted_edge(Start, Cause, down, outside(Below, earlier), Effect) :-
    era(earlier), follow(Start, Cause, down), node_type(Start, Above), constant(Above, Cause),
    descent(down, Above, Cause, _, Below, Effect), not constant(Below, Effect), selected(_, _).

% A long dependency leads over the window, from the past to the future.
lifted_edge(outside(Above, (earlier; aside)), Cause, down, outside(Below, later), Effect) :-
    selected(_, _), varies(down, Above, Cause, Lag, Below, Effect), window(Window), Lag > Window + 1,
    not constant(Below, Effect).
