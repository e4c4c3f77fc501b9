% A summary of where the ball goes from a canonical Y, which covers paths of any length. A variable
% other than Y is separated from it unless its item, lag and attribute are reached.
%
% Reads    ball.lp, as included by walk.lp or tagg_walk.lp
%          place(Place, Item, Lag)
% Derives  reached(Query, Item, Lag, Attribute)

#include "ball.lp".
#defined place/3. #defined fixed/2.

% The base instance is in no other path's terminal set.
reached(Query, Item, Lag, Attribute) :-
    leaves(Query, Place, Attribute, down), place(Place, Item, Lag), not source(Query, Place, Attribute).

reached(Query, Item, Then, Attribute) :-
    fixed(Item, Attribute), leaves(Query, Place, Attribute, down), place(Place, Item, Lag),
    place(_, Item, Then), Then != Lag.
