% For a plain DAG: which pairs are dependent, but become independent once one more variable is measured?

about(alone(Y), Y) :- variable(Y).
about(with(Y, Z), Y) :- variable(Y), variable(Z), Y != Z.
given(with(Y, Z), Z) :- about(with(Y, Z), _).

screens_off(Z, X, Y) :- independent(with(Y, Z), X), not independent(alone(Y), X), X < Y.
#show screens_off/3.
