% The predicates over which users write questions of their own (docs/vocabulary.md).
% A variable is a string in the notation, and a query is any term.
%
% Reads    cuts.lp, separation/sound.lp
%          spelled(Variable, Path, Attribute)   the variables that a question may use
%          about(Query, Variable), given(Query, Variable)   Y and Z, as the user states or chooses them
%          do(Query, Variable), cut_dependency(Query, Cause, Effect)   stated or chosen too
%          shows_nothing                  the question has no #show of its own
% Derives  variable(Variable), hidden_variable(Variable)   a selected variable is neither
%          attribute_of(Variable, Attribute), item_of(Variable, Item)
%          lag_of(Variable, Lag), hops_of(Variable, Hops)
%          causes(Cause, Effect)          a dependency of the model
%          independent(Query, Variable)   proved independent of Y given Z
%          misnamed(Term)                 in a query, yet no variable
%          always_given(Variable)         it is selected
% Adds to  cut/4, given/3, intervened/3, prepared/0, source/3

#include "cuts.lp".
#defined spelled/3. #defined about/2. #defined given/2.
#defined do/2. #defined cut_dependency/3. #defined shows_nothing/0.

% A choice among the variables, by whichever of their traits, offers only what can be measured.
variable(Variable) :- spelled(Variable, Path, Attribute), path(Path, _, Item, _, _), not unobserved(Item, Attribute).
hidden_variable(Variable) :- spelled(Variable, Path, Attribute), path(Path, _, Item, _, _), hidden(Item, Attribute).
attribute_of(Variable, Attribute) :- variable(Variable), spelled(Variable, _, Attribute).
item_of(Variable, Item) :- variable(Variable), spelled(Variable, Path, _), path(Path, _, Item, _, _).
lag_of(Variable, Lag) :- variable(Variable), spelled(Variable, Path, _), path(Path, _, _, Lag, _).
hops_of(Variable, Hops) :- variable(Variable), spelled(Variable, Path, _), path(Path, _, _, _, Hops).
causes(Cause, Effect) :-
    dependency(Path, From, To), path(Path, Base, _, _, _),
    spelled(Cause, Path, From), spelled(Effect, base(Base), To).

prepared.
source(Query, Path, Attribute) :- about(Query, Variable), spelled(Variable, Path, Attribute).
given(Query, Path, Attribute) :- given(Query, Variable), spelled(Variable, Path, Attribute).
intervened(Query, Path, Attribute) :- do(Query, Variable), spelled(Variable, Path, Attribute).
cut(Query, Path, From, To) :-
    cut_dependency(Query, Cause, Effect), causes(Cause, Effect), spelled(Cause, Path, From), spelled(Effect, _, To).

% Y, Z, what is set and what is independent share no variable. Giving Y would separate it from everything.
:- about(Query, Variable), given(Query, Variable).
:- do(Query, Variable), about(Query, Variable).
:- do(Query, Variable), given(Query, Variable).
independent(Query, Variable) :-
    about(Query, _), spelled(Variable, Path, Attribute), not connected(Query, Path, Attribute),
    not about(Query, Variable), not given(Query, Variable), not do(Query, Variable), not always_given(Variable).

misnamed(Term) :- about(_, Term), not spelled(Term, _, _).
misnamed(Term) :- given(_, Term), not spelled(Term, _, _).
misnamed(Term) :- do(_, Term), not spelled(Term, _, _).

% What every query is given is neither asked about nor set.
always_given(Variable) :- spelled(Variable, Path, Attribute), selected_node(Path, Attribute).
:- about(_, Variable), always_given(Variable).
:- do(_, Variable), always_given(Variable).

#show given(Query, Variable) : given(Query, Variable), shows_nothing.
#show do(Query, Variable) : do(Query, Variable), shows_nothing.
#show independent(Query, Variable) : independent(Query, Variable), variable(Variable), shows_nothing.
