% The moves along which a set fails the back-door criterion (docs/queries.md).
%
% Reads    adjustment.lp, trace.lp
% Adds to  follows/2, traced/1

#include "adjustment.lp".
#include "trace.lp".

% From a member of the set, up to the treatment that affects it.
follows(start, at(Path, Attribute, same)) :- spoiled(Path, Attribute).
follows(at(Path, Attribute, same), at(Node, Attribute, same)) :-
    spoiled(Path, Attribute), falls_on(asked, Node, Attribute), overlap(Node, Attribute, Path).
follows(at(Below, Effect, How), at(Above, Cause, up)) :-
    spoiled(_, _), state(Below, Effect, How), falls_on(asked, Above, Cause),
    lifted_edge(Above, Cause, down, Below, Effect).
follows(at(Path, Attribute, How), goal) :- spoiled(_, _), state(Path, Attribute, How), asked(x, Path, Attribute).

% Or else from the outcome, through a back door or to a selected effect of the treatment.
traced(ball(asked, y)) :- not spoiled(_, _).
follows(at(Node, Attribute, How), at(Path, Attribute, same); at(Path, Attribute, same), goal) :-
    fallen(Node, Attribute, How), overlap(Node, Attribute, Path), asked(x, Path, Attribute).
follows(at(Node, Attribute, How), goal) :- traced(_), state(Node, Attribute, How), biased(Node, Attribute).
