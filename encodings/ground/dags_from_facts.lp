% The DAGs whose d-separations agree with stated facts, one an answer set (the problem of IC and PC;
% docs/queries.md).
%
% Reads    vertex(Node)
%          d_connection.lp, with a query for each fact
%          claims(Fact, independent), claims(Fact, dependent)   a fact without a claim is only a question
%          must_link(First, Second)           First < Second, and they are adjacent
%          lenient                            give up as few claims and links as possible
%          hidden_causes                      two nodes may instead share a hidden cause, as in IC*
% Derives  unlinked(First, Second), confounded(First, Second)   First < Second
%          entails(Fact, independent), entails(Fact, dependent)
%          given_up(Fact), given_up(First, Second)
% Adds to  arc/2
%
% The brave consequences say how each pair may be linked, and so give the pattern.

#include "d_connection.lp".
#defined vertex/1. #defined claims/2. #defined must_link/2. #defined lenient/0. #defined hidden_causes/0.

% Adjacent nodes are never separated. Leaving those arcs out keeps the grounding sparse.
apart(First, Second; Second, First) :-
    claims(Fact, independent), stands_for(Fact, x, First), stands_for(Fact, y, Second), not lenient.

{ arc(First, Second); arc(Second, First); confounded(First, Second) : hidden_causes } 1 :-
    vertex(First), vertex(Second), First < Second, not apart(First, Second).
#edge (Parent, Child) : arc(Parent, Child).

% Whatever is hidden, some ancestral graph has the same separations and the same ancestors among the vertices.
% There an arc is a cause, perhaps indirect, and two nodes are confounded only if neither causes the other.
arc(common_cause(First, Second), (First; Second)) :- confounded(First, Second).
leads_on(Parent, Child) :- hidden_causes, arc(Parent, Child), vertex(Parent).
leads_on(Above, Child) :- leads_on(Above, Parent), arc(Parent, Child).
:- confounded(First, Second), leads_on(First, Second).
:- confounded(First, Second), leads_on(Second, First).

unlinked(First, Second) :-
    vertex(First), vertex(Second), First < Second, not arc(First, Second), not arc(Second, First),
    not confounded(First, Second).

entails(Fact, dependent) :- d_connected(Fact).
entails(Fact, independent) :- stands_for(Fact, y, _), not d_connected(Fact).

given_up(Fact) :- claims(Fact, Claim), not entails(Fact, Claim).
given_up(First, Second) :- must_link(First, Second), unlinked(First, Second).

:- given_up(_), not lenient.
:- given_up(_, _), not lenient.
#minimize { 1, Fact : given_up(Fact), lenient; 1, First, Second : given_up(First, Second), lenient }.
