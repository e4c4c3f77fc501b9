% The instruments for the dependency of sales on price that need the fewest variables held fixed.
treatment("price").
response("sales").

asked(V) :- treatment(V).
asked(V) :- response(V).
free(V) :- variable(V), not asked(V), not ancestor_of(W, V) : asked(W).

1 { instrument(V) : free(V) } 1.
{ held(V) } :- free(V), not instrument(V).
given((relevance; exclusion), V) :- held(V).

% It moves the treatment, and reaches the response in no other way.
about(relevance, X) :- treatment(X).
:- instrument(V), independent(relevance, V).
about(exclusion, Y) :- response(Y).
cut_dependency(exclusion, X, Y) :- treatment(X), response(Y).
:- instrument(V), not independent(exclusion, V).

#minimize { 1, V : held(V) }.
#show instrument/1.
#show held/1.
