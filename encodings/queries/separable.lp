% Which variables some Z separates from a canonical Y, as phase I of TRCD asks (section 7). Ground this once
% with separation/sound.lp or tagg/separation.lp. Assumptions then pick Y, and rule out all that is not in the
% pool for Z or not sought as X. Each answer set of a search is a Z with at least one X that it separates; if there
% is none, no Z separates any. An X that could not be in Z is sought alone, by assuming meets/3 false.
%
% Reads    questions.lp, model/paths.lp
%          longest_given(Hops)   a bound on the paths in Z
% Derives  givable(Path, Attribute)
%          searching                    chosen freely, and so set by an assumption
%          separated(Path, Attribute)   a sought X that the ball misses
% Adds to  given/3, prepared/0, source/3
%
% The search is quickest with --heuristic=Domain: first as many X as possible, then as small a Z.

#include "questions.lp".
#include "../model/paths.lp".
#defined longest_given/1.

prepared.

givable(Path, Attribute) :-
    path(Path, _, Item, _, Hops), longest_given(Longest), Hops <= Longest, attribute(Item, Attribute).

{ source(any, base(Base), Attribute) } :- givable(base(Base), Attribute).
{ given(any, Path, Attribute) } :- givable(Path, Attribute).

{ searching }.
{ separated(Path, Attribute) } :- givable(Path, Attribute), not meets(any, Path, Attribute).
:- searching, not separated(_, _).

#heuristic separated(Path, Attribute). [2, true]
#heuristic given(any, Path, Attribute). [1, false]
