% The rules of section 7 at work on the true collider statuses of one model.
%
% Reads    rules.lp, colliders.lp
% Derives  derivation(From, To, Rule, Premises)   enough of orients/4 to explain every arrow

#include "rules.lp".
#include "colliders.lp".

% A collider rests on no other arrow, so one is reason enough.
in_collider(From, To) :- orients(From, To, "collider", _), not imposed(From, To, _, _).
derivation(From, To, "collider", First) :-
    in_collider(From, To), First = #min { Premises : orients(From, To, "collider", Premises) }.
derivation(From, To, Rule, Premises) :- orients(From, To, Rule, Premises), not in_collider(From, To).
