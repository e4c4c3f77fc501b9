% Further members of a result beside the first, each on copies of the attributes (docs/soundness.md, on results).
% No edge joins two members, so what is asked of all the copies at once holds exactly if it holds in each member.
%
% Reads    model/schema.lp, asked/3 of query.lp
%          copy_of(Item, Copy, Name)   the dependency/3 facts of a further member name its copies
% Adds to  asked/3, attribute/2, final/2, fixed/2, hidden/2, unchanging/2

#include "../model/schema.lp".
#defined copy_of/3.

attribute(Item, Copy) :- copy_of(Item, Copy, _).
fixed(Item, Copy) :- copy_of(Item, Copy, Name), fixed(Item, Name).
final(Item, Copy) :- copy_of(Item, Copy, Name), final(Item, Name).
unchanging(Item, Copy) :- copy_of(Item, Copy, Name), unchanging(Item, Name).

% No search offers a copy. It follows its original.
hidden(Item, Copy) :- copy_of(Item, Copy, _).
asked(Part, Path, Copy) :- asked(Part, Path, Name), copy_of(_, Copy, Name).
