% Shpitser and Pearl's hedge, one an answer set (docs/queries.md). In a plain DAG with hidden attributes, the
% effect of X on Y is identified by some formula exactly if there is none.
%
% Reads    dependency/3 of model/prefixes.lp, hidden/2 of model/schema.lp, asked/3 of queries/query.lp
% Derives  in_hedge(Part, Attribute)   the part `inner` lies within the part `outer`
%
% With --heuristic=Domain, the outer part has nothing to spare.

#defined dependency/3. #defined hidden/2. #defined asked/3.

parent_of(Cause, Effect) :- dependency(base(_), Cause, Effect).
latent(Attribute) :- hidden(_, Attribute).

% The inner part is a district among the ancestors that Y has once X is set.
still_matters(Attribute) :- asked(y, _, Attribute).
still_matters(Cause) :- still_matters(Effect), parent_of(Cause, Effect), not asked(x, _, Cause).
{ seed(Attribute) : still_matters(Attribute), not latent(Attribute) } = 1 :- asked(y, _, _).
candidate_for(inner, Attribute) :- still_matters(Attribute), not latent(Attribute).

{ candidate_for(outer, Cause) } :- parent_of(Cause, _), not latent(Cause).
candidate_for(outer, Attribute) :- in_hedge(inner, Attribute).

% Hidden common causes hold each part together.
touches_part(Part, Attribute) :- candidate_for(Part, Attribute).
touches_part(Part, Cause) :- touches_part(Part, Effect), parent_of(Cause, Effect), latent(Cause).
in_district((inner; outer), Attribute) :- seed(Attribute).
in_district(Part, Cause) :- in_district(Part, Effect), parent_of(Cause, Effect), latent(Cause).
in_district(Part, Effect) :-
    in_district(Part, Cause), latent(Cause), parent_of(Cause, Effect), touches_part(Part, Effect).
in_hedge(Part, Attribute) :- in_district(Part, Attribute), not latent(Attribute).
:- candidate_for(outer, Attribute), not in_hedge(outer, Attribute).

% The outer part holds some of X, and all of it leads to the inner part without leaving it.
:- asked(y, _, _), not in_hedge(outer, Attribute) : asked(x, _, Attribute).
leads_inward(Attribute) :- in_hedge(inner, Attribute).
leads_inward(Cause) :- leads_inward(Effect), parent_of(Cause, Effect), touches_part(outer, Cause).
leads_inward(Cause) :- leads_inward(Effect), parent_of(Cause, Effect), latent(Cause).
:- candidate_for(outer, Attribute), not leads_inward(Attribute).

#heuristic candidate_for(outer, Attribute). [1, false]
