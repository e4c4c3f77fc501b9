% Queries without the edges by which some dependencies enter the base instance (docs/vocabulary.md).
%
% Reads    separation/sound.lp
%          cut(Query, Path, Cause, Effect)   a dependency of the base item
% Adds to  severed/6

#include "../separation/sound.lp".
#defined cut/4.

% One lifted edge may stand for the ground edges of several dependencies. It goes only if all of them are cut.
% With a lifelong end it may stem from any time, and so from any dependency between these attributes.
alike(Path, Other, Cause, Effect) :-
    dependency(Path, Cause, Effect), dependency(Other, Cause, Effect), ends(Path, Item, _), ends(Other, Item, _),
    explore(Base, _, _), prefix(base(Base), Path), prefix(base(Base), Other).
for_life(Path, Cause, Effect) :- dependency(Path, Cause, Effect), ends(Path, Item, _), lifelong(Item, Cause).
for_life(Path, Cause, Effect) :- dependency(Path, Cause, Effect), prefix(base(Base), Path), lifelong(Base, Effect).

severed(Query, base(Base), Effect, up, Path, Cause) :-
    cut(Query, Path, Cause, Effect), prefix(base(Base), Path),
    cut(Query, Other, Cause, Effect) : alike(Path, Other, Cause, Effect), for_life(Path, Cause, Effect).
severed(Query, Node, Cause, down, base(Base), Effect) :-
    cut(Query, Path, Cause, Effect), arrival(down(Path), Node, base(Base)),
    cut(Query, Other, Cause, Effect) : alike(Path, Other, Cause, Effect), for_life(Path, Cause, Effect);
    cut(Query, Other, Cause, Effect) : alike(Path, Other, Cause, Effect), arrival(down(Other), Node, base(Base)).
