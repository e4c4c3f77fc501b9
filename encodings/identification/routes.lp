% The dependencies along which a change in X can reach Y in time (docs/queries.md). Instances are not told apart,
% so where there is no route, no ground graph has one. An attribute is a pair (Item, Name).
%
% Reads    model/prefixes.lp, asked/3 of queries/query.lp
%          delay(Periods)   Y is also read up to so many periods after the present, at negative lags
% Derives  changed(Attribute, Lag)   X may reach it
%          passes_change(Attribute, Lag)   and it may pass that on to Y, or is Y
%          on_route(Path, Cause, Effect)
%          untimed   some attribute has one value for life, so routes of any duration count, all at lag 0
%          caused_unseen   a hidden attribute causes one of X
% Adds to  stated_path/1

#include "../model/prefixes.lp".
#defined asked/3. #defined delay/1.

stated_path(Path) :- asked(_, Path, _).
untimed :- asked((x; y), Path, Name), ends(Path, Item, _), lifelong(Item, Name).
untimed :- unchanging(_, _).
lasts(Path, Item, Lag) :- ends(Path, Item, Lag), not untimed.
lasts(Path, Item, 0) :- ends(Path, Item, _), untimed.
carries_to((Item, Cause), Lag, (Base, Effect), Path) :-
    dependency(Path, Cause, Effect), prefix(base(Base), Path), lasts(Path, Item, Lag).

% With one entity a treatment is one node, and no change passes through it.
treated((Item, Name), Lag) :- asked(x, Path, Name), lasts(Path, Item, Lag).
held_still(Attribute, Lag) :- treated(Attribute, Lag), not relationship(_), not untimed.
changed(Attribute, Lag) :- treated(Attribute, Lag).
changed(Effect, Then - Lag) :-
    changed(Cause, Then), carries_to(Cause, Lag, Effect, _), delay(Periods), Then - Lag >= -Periods,
    not held_still(Effect, Then - Lag).

passes_change((Item, Name), Lag - Later) :-
    asked(y, Path, Name), lasts(Path, Item, Lag), delay(Periods), Later = 0..Periods,
    changed((Item, Name), Lag - Later).
carried(Cause, Now + Lag, Effect, Path) :-
    passes_change(Effect, Now), not held_still(Effect, Now), carries_to(Cause, Lag, Effect, Path),
    changed(Cause, Now + Lag).
passes_change(Cause, Lag) :- carried(Cause, Lag, _, _).
on_route(Path, Cause, Effect) :- carried((_, Cause), _, (_, Effect), Path).

caused_unseen :- treated(Effect, _), carries_to((Item, Cause), _, Effect, _), hidden(Item, Cause).
