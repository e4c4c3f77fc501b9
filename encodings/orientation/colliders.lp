% Which unshielded triples of a model are colliders (section 7).
%
% Reads    unshielded_triple/3 of adjacencies.lp
%          actual(From, To)             the model's arrows, in the same terms
% Derives  collider(One, Middle, Other), non_collider(One, Middle, Other)   from both ends

#defined unshielded_triple/3. #defined actual/2.

collider(One, Middle, Other; Other, Middle, One) :-
    unshielded_triple(One, Middle, Other), actual(One, Middle), actual(Other, Middle).
non_collider(One, Middle, Other; Other, Middle, One) :-
    unshielded_triple(One, Middle, Other), actual(Middle, (One; Other)).
