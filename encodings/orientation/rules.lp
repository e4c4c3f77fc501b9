% The orientation rules of section 7, and Meek's fourth. They work on attributes, since all same-time
% dependencies between two attributes point the same way. A user's own rules are read beside this file, and
% derive orients/4 too.
%
% Reads    knowledge.lp
%          use(Rule)
%          collider/3 and non_collider/3 of colliders.lp
% Derives  orients(From, To, Rule, Premises)   Premises is a tuple of oriented, collider and non_collider terms
%          oriented(From, To)

#include "knowledge.lp".
#defined use/1. #defined collider/3. #defined non_collider/3.

oriented(From, To) :- orients(From, To, _, _).

orients(From, To, Rule, (Reason,)) :- imposed(From, To, Rule, Reason), use(Rule).

orients(One, Middle, "collider", (collider(One, Middle, Other),)) :-
    use("collider"), collider(One, Middle, Other), One != Other, edge(One, Middle).

% Both ends are one attribute, so both adjacencies point in or both point out.
orients(End, Middle, "RBO", (collider(End, Middle, End),)) :- use("RBO"), collider(End, Middle, End).
orients(Middle, End, "RBO", (non_collider(End, Middle, End),)) :- use("RBO"), non_collider(End, Middle, End).

% The other direction would make a collider.
orients(Middle, To, "KNC", (oriented(From, Middle), non_collider(From, Middle, To))) :-
    use("KNC"), oriented(From, Middle), non_collider(From, Middle, To), edge(Middle, To).

% The other direction would close a cycle.
orients(From, To, "CA", (oriented(From, Via), oriented(Via, To))) :-
    use("CA"), oriented(From, Via), oriented(Via, To), edge(From, To).

% The other direction would, to avoid cycles, turn both ends of a non-collider into its middle.
orients(Middle, To, "MR3", (oriented(One, To), oriented(Other, To), non_collider(One, Middle, Other))) :-
    use("MR3"), non_collider(One, Middle, Other), One < Other, edge(One, Middle), edge(Other, Middle),
    oriented(One, To), oriented(Other, To), edge(Middle, To).

% The same, where one end leads to the other.
orients(Middle, To, "MR4", (oriented(From, Via), oriented(Via, To), non_collider(From, Middle, To))) :-
    use("MR4"), non_collider(From, Middle, To), edge(From, Middle), edge(Middle, To),
    oriented(From, Via), oriented(Via, To).
