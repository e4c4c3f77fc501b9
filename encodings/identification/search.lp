% The fewest variables that justify a method, in an optimal answer set (docs/queries.md). Run it with the file
% of that method.
%
% Reads    treatments.lp, queries/eligible.lp, copy_of/3 of queries/copies.lp
%          wanted(Method)
% Adds to  picked/3, stage/3

#include "treatments.lp".
#include "../queries/eligible.lp".
#defined role/1. #defined justified/1. #defined wanted/1. #defined copy_of/3.

{ picked(Role, Path, Attribute) : role(Role) } 1 :- eligible(Path, Attribute).
:- wanted(Method), not justified(Method).

stage(Stage, Path, Copy) :- stage(Stage, Path, Name), copy_of(_, Copy, Name).
picked(Role, Path, Copy) :- picked(Role, Path, Name), copy_of(_, Copy, Name).

% Of two sets of one size, the one with shorter paths is the easier to measure.
:~ picked(Role, Path, Attribute), Role != instrument(Stage) : stage(Stage, _, _). [1@3, Path, Attribute]
:~ picked(_, Path, Attribute), path(Path, _, _, _, Hops). [Hops@1, Path, Attribute]
