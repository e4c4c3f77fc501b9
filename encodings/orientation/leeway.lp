% How far the models that a result allows may differ in their unshielded colliders (docs/soundness.md, on results).
%
% Reads    unshielded_triple/3 of adjacencies.lp
%          reversible(From, To)   one member's arrow for an edge of which both directions fit
%          in_doubt(From, To)     the same for one that weak or conflicting evidence left open
%          directed(From, To)     any other same-time arrow
% Derives  binding(One, Middle, Other)   no member makes it a collider
%          unsteady(Middle)              some triple here may be a collider in one member and not in another

#defined unshielded_triple/3. #defined reversible/2. #defined in_doubt/2. #defined directed/2.

fits_both_ways(From, To; To, From) :- reversible(From, To).
may_turn(From, To) :- fits_both_ways(From, To).
may_turn(From, To; To, From) :- in_doubt(From, To).

% Evidence on any other triple would have directed an edge, or else is in doubt.
binding(One, Middle, Other) :-
    unshielded_triple(One, Middle, Other), One != Other,
    fits_both_ways(One, Middle), fits_both_ways(Other, Middle), reversible(Middle, (One; Other)).

unsteady(Middle) :-
    unshielded_triple(One, Middle, Other), not binding(One, Middle, Other), may_turn((One; Other), Middle),
    not directed(Middle, One), not directed(Middle, Other).
