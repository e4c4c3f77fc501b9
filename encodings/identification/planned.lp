% The model under which a learned result is asked about one effect (docs/effects.md). A missing edge is no proof of no
% effect, so X counts as a cause of Y, and so does all that may confound the two. An attribute is a pair (Item, Name).
%
% Reads    model/prefixes.lp, orientation/knowledge.lp, orientation/fixed.lp, asked/3 of queries/query.lp
%          proved(Cause, Effect)         this same-time arrow holds whatever is hidden
%          near_miss(Path, Cause, Effect)   a dependency that the learner nearly kept
% Derives  planned(Path, Cause, Effect)   a dependency to add; no cycle comes of adding any of them
%          against   Y acts on X within the period
%          turnable(Cause, Effect)   once these arrows are reversed, it no longer does
% Adds to  stated_path/1, named_path/1, considered/3

#include "../model/prefixes.lp".
#include "../orientation/knowledge.lp".
#include "../orientation/fixed.lp".
#defined asked/3. #defined proved/2. #defined near_miss/3.

stated_path(Path) :- asked(_, Path, _).
stated_path(Path) :- near_miss(Path, _, _).
stated_path(base(Item)) :- asked(y, base(Item), _).
treatment((Item, Name), Lag) :- asked(x, Path, Name), ends(Path, Item, Lag).
response((Item, Name)) :- asked(y, base(Item), Name).

learned_arrow((Item, Cause), (Base, Effect), Lag) :-
    dependency(Path, Cause, Effect), prefix(base(Base), Path), ends(Path, Item, Lag).
acts_at_once(Cause, Effect) :- learned_arrow(Cause, Effect, 0).
acts_at_once(Cause, Effect) :- acts_at_once(Cause, Middle), learned_arrow(Middle, Effect, 0).
against :- treatment(X, 0), response(Y), acts_at_once(Y, X).

% The arrows to turn are those by which the routes from Y to X leave what Y is certain to affect.
certain(Cause, Effect) :- proved(Cause, Effect).
certain(Cause, Effect) :- imposed(Cause, Effect, _, _), learned_arrow(Cause, Effect, 0).
follows_response(Y) :- response(Y).
follows_response(Effect) :- follows_response(Cause), certain(Cause, Effect).
leads_to_treatment(X) :- treatment(X, 0), not follows_response(X).
leads_to_treatment(Cause) :- leads_to_treatment(Effect), learned_arrow(Cause, Effect, 0).
turnable(Cause, Effect) :-
    follows_response(Cause), learned_arrow(Cause, Effect, 0), leads_to_treatment(Effect), not follows_response(Effect).

% The attributes on a route, at any lag.
passes_to(Cause, Effect) :- learned_arrow(Cause, Effect, _).
passes_to((Item, Cause), (Base, Effect)) :-
    near_miss(Path, Cause, Effect), prefix(base(Base), Path), ends(Path, Item, Lag), Lag > 0.
passes_to(X, Y) :- treatment(X, _), response(Y).
after_treatment(X) :- treatment(X, _).
after_treatment(Effect) :- after_treatment(Cause), passes_to(Cause, Effect).
carrier(Y) :- response(Y).
carrier(Cause) :- carrier(Effect), passes_to(Cause, Effect), after_treatment(Cause).

wished(Path, Cause, Y) :- asked(x, Path, Cause), response(Y).
wished(Path, Cause, Y) :-
    asked(x, base(Item), X), dependency(Path, Cause, X), prefix(base(Item), Path), response(Y).
wished(Path, Cause, Y) :-
    asked(x, base(Item), X), near_miss(Path, Cause, X), prefix(base(Item), Path), response(Y).
wished(base(Item), Cause, (Item, Y)) :-
    treatment(X, _), tier(X, Later), tier((Item, Cause), Earlier), Earlier < Later, response((Item, Y)).
wished(Path, Cause, (Item, Effect)) :-
    near_miss(Path, Cause, Effect), prefix(base(Item), Path), carrier((Item, Effect)).
named_path(Path) :- wished(Path, _, _).
considered((Item, Cause), Effect, Lag) :- wished(Path, Cause, Effect), ends(Path, Item, Lag).

% An added arrow follows the order that the others have, or else comes from outside all that the routes may change.
ordered(Cause, Effect) :- acts_at_once(Cause, Effect).
ordered(X, Y) :- treatment(X, 0), response(Y), X != Y, not against.
ordered(Cause, Y) :- acts_at_once(Cause, X), treatment(X, 0), response(Y), not against, X != Y.
downstream(Attribute) :- carrier(Attribute).
downstream(Effect) :- carrier(Cause), acts_at_once(Cause, Effect).
may_close_cycle(Path, Cause, Effect) :-
    wished(Path, Cause, Effect), ends(Path, Item, 0), downstream((Item, Cause)), not ordered((Item, Cause), Effect).

planned(Path, Cause, Effect) :-
    wished(Path, Cause, (Base, Effect)), ends(Path, Item, Lag), not dependency(Path, Cause, Effect),
    not may_close_cycle(Path, Cause, (Base, Effect)), not ruled_out(Path, Cause, Effect, _),
    not excluded((Item, Cause), (Base, Effect), Lag, Path, _), not excluded((Item, Cause), (Base, Effect), Lag, any, _),
    not instruments((Item, Cause), _, _, _).
