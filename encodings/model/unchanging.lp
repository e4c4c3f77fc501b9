% What a model makes of attributes that never change, but were declared neither fixed nor final. In the optimal
% answer set, each is fixed if the dependencies allow it, or else final if they allow that (docs/data.md).
%
% Reads    validity.lp
%          undeclared(Item, Attribute)
% Adds to  fixed/2, final/2

#include "../validity.lp".
#defined undeclared/2.

{ fixed(Item, Attribute); final(Item, Attribute) } 1 :- undeclared(Item, Attribute).

:~ error(Problem). [1@3, Problem]
:~ undeclared(Item, Attribute), not lifelong(Item, Attribute). [1@2, Item, Attribute]
:~ undeclared(Item, Attribute), final(Item, Attribute). [1@1, Item, Attribute]
