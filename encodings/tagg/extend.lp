% The extend of Definition 4: seen from the base of Path, where a dependency that starts at its end may lead.
%
% Reads    model/paths.lp, model/prefixes.lp
%          extendable(Path, Onward)       Onward is a stated path from the item that Path ends in
% Derives  extend(Path, Onward, Result)   Result is a valid path, among those that model/paths.lp derives
%          joining(Path, Onward, Result, Done)   Result accounts for the prefix Done of Onward
%          fused(Path, Onward, Result, Done)     the same where two jumps become one, though Result may be no route

#include "../model/paths.lp".
#include "../model/prefixes.lp".
#defined extendable/2.

% The first steps of Onward may retrace the last steps of Path. Both are dropped.
retraced(Path, Onward, Path, base(Item)) :- extendable(Path, Onward), prefix(base(Item), Onward).
retraced(Path, Onward, Rest, step(Done, From, Back)) :-
    retraced(Path, Onward, step(Rest, Item, Via), Done),
    route(step(Rest, Item, Via), _, From, Item, Via, _, _),
    undoes(step(Done, From, Back), Item, Via), prefix(step(Done, From, Back), Onward).

% After any number of them, none included, the rest of Onward is joined on. Two jumps in a row become one.
joining(Path, Onward, Rest, Done) :- retraced(Path, Onward, Rest, Done).
joining(Path, Onward, step(Result, Item, Via), step(Done, Item, Via)) :-
    joining(Path, Onward, Result, Done), prefix(step(Done, Item, Via), Onward),
    route(step(Result, Item, Via), _, _, _, _, _, _).
joining(Path, Onward, Result, Done) :- fused(Path, Onward, Result, Done), route(Result, _, _, _, _, _, _).
fused(Path, Onward, step(Rest, Item, Whole), step(Done, Item, Via)) :-
    retraced(Path, Onward, step(Rest, Item, Last), Done), prefix(step(Done, Item, Via), Onward),
    jump(Last, First), jump(Via, Second), jump(Whole, First + Second).

extend(Path, Onward, Result) :- joining(Path, Onward, Result, Onward), not barred(Result).
