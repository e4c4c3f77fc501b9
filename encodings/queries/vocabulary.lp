% The predicates over which users write questions of their own (docs/vocabulary.md).
% A variable is a string in the notation, and a query is any term.
%
% Reads    separation/sound.lp
%          spelled(Variable, Path, Attribute)   the variables that a question may use
%          about(Query, Variable), given(Query, Variable)   Y and Z, as the user states or chooses them
% Derives  variable(Variable)
%          attribute_of(Variable, Attribute), item_of(Variable, Item)
%          lag_of(Variable, Lag), hops_of(Variable, Hops)
%          causes(Cause, Effect)          a dependency of the model
%          independent(Query, Variable)   proved independent of Y given Z
%          misnamed(Term)                 in Y or Z, yet no variable
% Adds to  given/3, prepared/0, source/3

#include "../separation/sound.lp".
#defined spelled/3. #defined about/2. #defined given/2.

variable(Variable) :- spelled(Variable, _, _).
attribute_of(Variable, Attribute) :- spelled(Variable, _, Attribute).
item_of(Variable, Item) :- spelled(Variable, Path, _), path(Path, _, Item, _, _).
lag_of(Variable, Lag) :- spelled(Variable, Path, _), path(Path, _, _, Lag, _).
hops_of(Variable, Hops) :- spelled(Variable, Path, _), path(Path, _, _, _, Hops).
causes(Cause, Effect) :-
    dependency(Path, From, To), path(Path, Base, _, _, _),
    spelled(Cause, Path, From), spelled(Effect, base(Base), To).

prepared.
source(Query, Path, Attribute) :- about(Query, Variable), spelled(Variable, Path, Attribute).
given(Query, Path, Attribute) :- given(Query, Variable), spelled(Variable, Path, Attribute).

% Y, Z and what is independent share no variable. Giving Y itself would separate it from everything.
:- about(Query, Variable), given(Query, Variable).
independent(Query, Variable) :-
    about(Query, _), spelled(Variable, Path, Attribute), not connected(Query, Path, Attribute),
    not about(Query, Variable), not given(Query, Variable).

misnamed(Term) :- about(_, Term), not variable(Term).
misnamed(Term) :- given(_, Term), not variable(Term).
