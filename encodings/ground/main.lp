% Entry: a skeleton of an exported model that d-connects a query (Definition 6), or without a query any skeleton.
% Set its size as in `-c instances=3 -c oldest=2`.
%
% Reads    witness.lp
%          asked/3 of queries/query.lp, as facts
% Adds to  feedback/0, history/1, population/2

#include "witness.lp".
#const instances = 2.
#const oldest = 1.

population(Item, instances) :- entity(Item).
population(Item, instances) :- keyed(Item).
history(oldest).
feedback.

#show exists/1.
#show viewpoint/1.
#show stands_for/3.
