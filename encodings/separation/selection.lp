% Selected attributes. Every query is given all their ground nodes: those of every instance, at every time
% (docs/soundness.md, step 8). So a walk may have colliders outside the window, and turn there.
%
% Reads    final.lp, whose eras hold the walks outside the window
% Adds to  era/1, lifted_edge/5, selected_node/2

#include "final.lp".

era(later; earlier; aside) :- selected(_, _).

% An abstract node of a selected attribute lies wholly in Z, however little is known of its instances.
selected_node(Node, Attribute) :- selected(Item, Attribute), abstract_node(Node, Item, _).
selected_node((outside(Type, Era); past(Type)), Attribute) :-
    selected(Item, Attribute), instance_type(Type, Item), era(Era).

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
