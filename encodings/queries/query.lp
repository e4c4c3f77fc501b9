% One question, X independent of Y given Z (Definition 6), for separation/sound.lp or tagg/separation.lp.
%
% Reads    asked(Part, Path, Attribute)   Part is x, y, given or do
%          connected/3 of separation/sound.lp
%          both_ways    roll a second ball from X. Independence is symmetric, so either ball may prove it.
% Derives  independent   the ball of query y, or that of query x, misses the other side
%          hits(Query)   that ball proves nothing
% Adds to  given/3, intervened/3, source/3

#defined asked/3. #defined connected/3. #defined both_ways/0.

rolls(y, x).
rolls(x, y) :- both_ways.

source(From, Path, Attribute) :- rolls(From, _), asked(From, Path, Attribute).
given(From, Path, Attribute) :- rolls(From, _), asked(given, Path, Attribute).
intervened(From, Path, Attribute) :- rolls(From, _), asked(do, Path, Attribute).

hits(From) :- rolls(From, To), asked(To, Path, Attribute), connected(From, Path, Attribute).
independent :- rolls(From, _), not hits(From).
