% The steps of each dependency's path, with the item and lag that they reach.
%
% Reads    shift/2 of schema.lp
%          dependency(Path, Cause, Effect)
% Derives  leg(Onward, Done)           Done is a prefix of the dependency's path Onward
%          leg_end(Done, Item, Lag)
%          span/1 of schema.lp

#defined dependency/3. #defined shift/2.

leg(Onward, Onward) :- dependency(Onward, _, _).
leg(Onward, Done) :- leg(Onward, step(Done, _, _)).

span(Periods) :- leg(_, step(_, _, (earlier(Periods); later(Periods)))).

leg_end(base(Item), Item, 0) :- leg(_, base(Item)).
leg_end(step(Done, Item, Via), Item, Lag + Change) :-
    leg(_, step(Done, Item, Via)), leg_end(Done, _, Lag), shift(Via, Change).
