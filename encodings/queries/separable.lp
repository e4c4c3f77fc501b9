% Which variables some Z separates from a canonical Y, as phase I of TRCD asks (section 7). Ground this once
% with separation/sound.lp or tagg/separation.lp. Assumptions then pick Y, and rule out all that is not in the
% pool for Z or not sought as X. Each answer set is a Z with at least one X that it separates; if there is none,
% no Z separates any.
%
% Reads    model/variables.lp, arrives/4 of separation/bayes_ball.lp, connected/3 of separation/sound.lp
%          longest_given(Hops)   a bound on the paths in Z
% Derives  separated(Path, Attribute)   this X is outside Z, and independent of Y given Z
% Adds to  given/3, prepared/0, source/3
%
% The search is quickest with --heuristic=Domain: first as many X as possible, then as small a Z.

#include "../model/variables.lp".
#defined longest_given/1. #defined connected/3. #defined arrives/4.

prepared.

{ source(any, base(Base), Attribute) } :- variable(base(Base), Attribute).
{ given(any, Path, Attribute) } :-
    variable(Path, Attribute), path(Path, _, _, _, Hops), longest_given(Longest), Hops <= Longest.

% A variable that the ball reaches may be a cause in its own right, even if another one in Z holds its nodes.
{ separated(Path, Attribute) } :-
    variable(Path, Attribute), not connected(any, Path, Attribute),
    not given(any, Path, Attribute), not arrives(any, Path, Attribute, up),
    not arrives(any, Path, Attribute, down).
:- not separated(_, _).

#heuristic separated(Path, Attribute). [2, true]
#heuristic given(any, Path, Attribute). [1, false]
