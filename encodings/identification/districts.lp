% Tian and Pearl's factorisation (docs/effects.md). Attributes that share hidden causes within one row form a district.
% Given its earlier members and all their causes, each member responds to a treatment outside the district just as if
% those were its causes, and nothing were hidden. An attribute is a pair (Item, Name).
%
% Reads    model/prefixes.lp, asked/3 of queries/query.lp
%          placed(Attribute, Number)   a causal order
% Derives  dissolved(Item, Name)   a hidden attribute that is no longer needed
%          inherited(Path, Cause, Effect)   a dependency that stands in for those
% Adds to  stated_path/1

#include "../model/prefixes.lp".
#defined asked/3. #defined placed/2.

stated_path(Path) :- asked(_, Path, _).
acts_along((Item, Cause), Path, (Base, Effect)) :-
    dependency(Path, Cause, Effect), prefix(base(Base), Path), ends(Path, Item, _).
unseen_cause((Item, Name), Effect) :- hidden(Item, Name), acts_along((Item, Name), _, Effect).
joined(One, Other; Other, One) :- unseen_cause(One, Other).
joined(One, Third) :- joined(One, Other), joined(Other, Third).

% A hidden cause that leaves its row, lasts for life or has causes of its own ties more than one row together.
entangled((Item, Name)) :- hidden(Item, Name), acts_along((Item, Name), Path, _), Path != base(Item).
entangled((Item, Name)) :- hidden(Item, Name), acts_along(_, _, (Item, Name)).
entangled((Item, Name)) :- lifelong(Item, Name).
entangled((Item, Name)) :- asked(x, Path, Name), ends(Path, Item, _).
closed_district(Attribute) :- joined(Attribute, Attribute), not entangled(Other) : joined(Attribute, Other).

dissolved(Item, Name) :- hidden(Item, Name), closed_district((Item, Name)), not selected(_, _).
earlier_member(One, Other) :-
    dissolved(Item, Name), joined((Item, Name), One), joined(One, Other), unseen_cause(_, One), unseen_cause(_, Other),
    placed(One, First), placed(Other, Second), First < Second.
inherited(base(Item), Cause, Effect) :- earlier_member((Item, Cause), (_, Effect)).
inherited(Path, Cause, Effect) :- earlier_member(One, (_, Effect)), acts_along((Item, Cause), Path, One), not hidden(Item, Cause).
