% What to hold fixed beside the instruments that knowledge states (docs/queries.md). The treatment may be confounded,
% so a learned model proves no set. Take all that may open another way, unless the treatment or Y may change it.
%
% Reads    routes.lp, on the arrows that do not enter an instrument, with both the treatment and Y asked as X
%          stage/3 of treatments.lp, adjacent/4 of orientation/knowledge.lp
%          stated_instrument(Path, Attribute)
% Derives  stated_covariate(Path, Attribute, Periods)   as the base instance had it so many periods ago
% Adds to  stated_path/1

#include "routes.lp".
#defined stage/3. #defined adjacent/4. #defined stated_instrument/2.

stated_path(Path) :- adjacent(_, _, _, Path).
treated_at(Base, Name, Then) :- stage(_, Path, Name), ends(Path, Base, Then).

% The causes of the treatment and of Y, and the neighbours of an instrument.
may_interfere(Path, Cause, Then) :-
    treated_at(Base, Name, Then), dependency(Path, Cause, Name), prefix(base(Base), Path).
may_interfere(Path, Cause, 0) :- asked(y, base(Base), Name), dependency(Path, Cause, Name), prefix(base(Base), Path).
may_interfere(Path, Other, Then) :-
    treated_at(Base, _, Then), stated_instrument(base(Base), Name), adjacent((_, Other), (Base, Name), _, Path).

stated_covariate(Path, Name, Then) :-
    may_interfere(Path, Name, Then), ends(Path, Item, Lag),
    not changed((Item, Name), Lag + Then) : not untimed; not changed((Item, Name), 0) : untimed.
