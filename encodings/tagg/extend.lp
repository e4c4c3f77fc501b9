% The paper's extend: seen from the base of Path, where a dependency that starts at its end may lead.
%
% Reads    model/paths.lp
%          extendable(Path, Onward)       Onward is a path from the item that Path ends in
% Derives  extend(Path, Onward, Result)   Result is a valid path, among those that model/paths.lp derives
%          joining(Path, Onward, Result, Done)   Result accounts for the prefix Done of Onward
%          proposed(Path, Onward, Result, Done)  the same, before Result is known to be among them
%          part(Onward, Done)             Done is a prefix of Onward

#include "../model/paths.lp".
#defined extendable/2.

part(Onward, Onward) :- extendable(_, Onward).
part(Onward, Done) :- part(Onward, step(Done, _, _)).

% The first steps of Onward may retrace the last steps of Path. Both are dropped.
retraced(Path, Onward, Path, base(Item)) :- extendable(Path, Onward), part(Onward, base(Item)).
retraced(Path, Onward, Rest, step(Done, From, Back)) :-
    retraced(Path, Onward, step(Rest, Item, Via), Done),
    route(step(Rest, Item, Via), _, From, Item, Via, _, _),
    opposite(Via, Back), part(Onward, step(Done, From, Back)).

% After any number of them, none included, the rest of Onward is joined on. Two jumps in a row become one.
joining(Path, Onward, Rest, Done) :- retraced(Path, Onward, Rest, Done).
joining(Path, Onward, Result, Done) :- proposed(Path, Onward, Result, Done), route(Result, _, _, _, _, _, _).

proposed(Path, Onward, step(Result, Item, Via), step(Done, Item, Via)) :-
    joining(Path, Onward, Result, Done), part(Onward, step(Done, Item, Via)).
proposed(Path, Onward, step(Rest, Item, Whole), step(Done, Item, Via)) :-
    retraced(Path, Onward, step(Rest, Item, Last), Done), part(Onward, step(Done, Item, Via)),
    jump(Last, First), jump(Via, Second), jump(Whole, First + Second).

extend(Path, Onward, Result) :- joining(Path, Onward, Result, Onward), not barred(Result).
