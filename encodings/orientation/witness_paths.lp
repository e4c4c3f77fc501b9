% The paths from the effect of an edge to the neighbours of its cause, which may be its witnesses (docs/learning.md).
%
% Reads    tagg/unbounded_extend.lp
%          leads_on(Path, Onward, Kind)   Path leads to a cause, and Onward from there to a neighbour.
%                                         Kind is lifelong if that has one value for life, and else varying.
% Derives  witness_path(Path, Onward, Kind, Way)   the valid path Way leads from the effect to that neighbour
% Adds to  extendable/2, span/1, stated_path/1

#include "../tagg/unbounded_extend.lp".
#defined leads_on/3.

extendable(Path, Onward) :- leads_on(Path, Onward, _).
stated_path(Path; Onward) :- leads_on(Path, Onward, _).

% A jump of Path and one of Onward may become one.
span(|First + Second|) :-
    leads_on(Path, Onward, _), prefix(step(_, _, Last), Path), prefix(step(_, _, Next), Onward),
    jump(Last, First), jump(Next, Second).

witness_path(Path, Onward, varying, Way) :- leads_on(Path, Onward, varying), extend(Path, Onward, Way).

% A last step in time would only rename an attribute with one value for life.
undated(Way, Before) :- route(Way, _, Item, Item, Via, _, _), Way = step(Before, Item, Via).
undated(Way, Way) :- route(Way, _, From, Item, _, _, _), From != Item.
witness_path(Path, Onward, lifelong, Undated) :-
    leads_on(Path, Onward, lifelong), joining(Path, Onward, Way, Onward), undated(Way, Undated), not barred(Undated).
