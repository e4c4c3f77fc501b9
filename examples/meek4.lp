% Meek's fourth rule, as a rule of one's own.
orients(Middle, To, "my fourth", (oriented(From, Via), oriented(Via, To), non_collider(From, Middle, To))) :-
    oriented(From, Via), oriented(Via, To), non_collider(From, Middle, To), edge(Middle, To).
